/* The grammar of Mono's names, and how what a user types is matched with them. */
#ifndef SUPPORT_NAMES_H
#define SUPPORT_NAMES_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *start, *end; /* both NULL if the name lacks it */
} name_part;

/* "(wrapper WRAPPER) TYPE:MEMBER (PARAMETERS)" */
typedef struct {
    name_part wrapper, type, member, parameters;
} name_parts;

name_parts name_split(const char *method);

/* "System.Int32" for "int". Any other name is returned as it is. */
const char *name_without_keyword(const char *type);
/* Where the type arguments that end a type's or a member's name begin, or else its length. */
size_t name_length_without_arguments(const char *name);
/* Methods and classes spell a type differently. This gives both spellings one key. */
void name_type_key(const char *type, GString *key);

/* Each tells more names apart than the one before. */
typedef enum {
    NAME_SHORT,      /* "Repo<T>.Load", "Repo<T>.Load (lambda)" */
    NAME_PARAMETERS, /* "Repo<T>.Load(int)", "Repo<T>.Load (lambda 0.1)" */
    NAME_NAMESPACES, /* "Shop.Repo<T>.Load" */
    NAME_FULL,       /* both */
    NAME_AS_LOGGED,
    NAME_OF_CLASS /* as NAME_SHORT, but "List<Int32>": for sentences that programs read too */
} name_detail;

/* Appends a method's or a type's name as C# source has it. Any other text stays as it is. */
void name_spell(const char *logged, name_detail detail, GString *out);
/* Whether an object of that type is known to be a boxed value. */
bool name_is_value_type(const char *type);
/* Drops the least telling part that a spelled name still has. False if there is none. */
bool name_abridge(GString *spelled);

/* Closest last. Of all that a text matches, only the closest count. */
typedef enum {
    MATCH_NONE,
    MATCH_SIMILAR,  /* good only as a suggestion */
    MATCH_WRAPPER,  /* not returned: a rank for a caller to lower a wrapper to */
    MATCH_ANY_CASE, /* as the next, but for case */
    MATCH_ENDING,   /* from any dot on, with any separators: "Pricing.Checksum" */
    MATCH_WHOLE     /* the name, "A.B:Member", "A.B.Member" or "Member" */
} name_match;

/* The text may have * and ? in it. It can name the method as logged, or at any name_detail. */
name_match name_match_method(const char *typed, const char *method);
/* Whether that would give MATCH_WHOLE, which is much quicker to tell. */
bool name_match_whole(const char *typed, const char *method);

/* The last part of a path, which may be from another system. */
const char *name_of_file(const char *path);

#endif
