/* The files of page/, which embed.sh turns into C when the library is built. */
#ifndef FORMATS_HTML_ASSETS_H
#define FORMATS_HTML_ASSETS_H

/* Each is UTF-8, with a NUL at its end. */
extern const unsigned char html_page_template[];
extern const unsigned char html_page_style[];
extern const unsigned char html_page_script[];

#endif
