/* os.h for Windows. GLib's file calls do not serve where a handle must share deletion, or a path is
 * past 260 characters. */
#include "lib/support/os.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <io.h>
#include <windows.h>

#define DEVICE_PREFIX "\\\\.\\"
#define LONG_PREFIX "\\\\?\\"

enum { LARGEST_TRANSFER = 1 << 26 };

const char os_temporary_variable[] = "TEMP";

/* Sets errno from the last error. Always false. */
static bool
fail(void)
{
    static const struct {
        DWORD code;
        int number;
    } known[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_INVALID_NAME, EINVAL},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_SHARING_VIOLATION, EACCES},
        {ERROR_LOCK_VIOLATION, EACCES},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_INVALID_HANDLE, EBADF},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_NO_DATA, EPIPE},
        {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_PIPE_NOT_CONNECTED, EPIPE},
    };
    errno = EIO;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (known[i].code == GetLastError())
            errno = known[i].number;
    return false;
}

/* With its drive and backslashes. A name such as NUL gains DEVICE_PREFIX. "" if it is no path. */
static char *
full_path(const char *path)
{
    g_autofree wchar_t *wide = g_utf8_to_utf16(path, -1, NULL, NULL, NULL);
    DWORD room = wide ? GetFullPathNameW(wide, 0, NULL, NULL) : 0;
    g_autofree wchar_t *full = g_new0(wchar_t, room + 1);
    if (room)
        GetFullPathNameW(wide, room, full, NULL);
    char *utf8 = g_utf16_to_utf8(full, -1, NULL, NULL, NULL);
    return utf8 ? utf8 : g_strdup("");
}

/* In the form that has no limit of 260 characters. */
static wchar_t *
wide_path(const char *path)
{
    g_autofree char *full = full_path(path);
    bool is_exact =
        !*full || g_str_has_prefix(full, DEVICE_PREFIX) || g_str_has_prefix(full, LONG_PREFIX);
    bool is_shared = !is_exact && full[0] == '\\';
    g_autofree char *exact =
        g_strconcat(is_exact ? "" : LONG_PREFIX, is_shared ? "UNC" : "", full + is_shared, NULL);
    return g_utf8_to_utf16(exact, -1, NULL, NULL, NULL);
}

/* NULL on failure, which leaves the last error set too. */
static HANDLE
open_handle(const char *path, DWORD access, DWORD creation, DWORD flags, void *security)
{
    SECURITY_ATTRIBUTES attributes = {sizeof attributes, security, FALSE};
    wchar_t *wide = wide_path(path);
    HANDLE handle =
        CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    &attributes, creation, flags, NULL);
    DWORD error = GetLastError();
    g_free(wide);
    SetLastError(error);
    return handle != INVALID_HANDLE_VALUE || fail() ? handle : NULL;
}

/* Opens a folder too. */
static HANDLE
open_existing(const char *path, DWORD access)
{
    return open_handle(path, access, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

/* Takes the handle, which may be NULL. */
static int
descriptor_of(HANDLE handle)
{
    int fd = handle ? _open_osfhandle((intptr_t)handle, _O_NOINHERIT) : -1;
    if (handle && fd < 0)
        CloseHandle(handle);
    return fd;
}

static HANDLE
handle_of(int fd)
{
    return fd < 0 ? NULL : (HANDLE)_get_osfhandle(fd);
}

static os_status
describe(HANDLE handle)
{
    DWORD type = handle == INVALID_HANDLE_VALUE ? FILE_TYPE_UNKNOWN : GetFileType(handle);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE)
        return (os_status){.kind = OS_STREAM};
    FILE_STANDARD_INFO standard;
    if (!GetFileInformationByHandleEx(handle, FileStandardInfo, &standard, sizeof standard)) {
        fail();
        return (os_status){.kind = OS_MISSING};
    }
    /* Not every file has a number. */
    BY_HANDLE_FILE_INFORMATION about = {0};
    GetFileInformationByHandle(handle, &about);
    return (os_status){
        .kind = standard.Directory ? OS_FOLDER : OS_FILE,
        .size = (uint64_t)standard.EndOfFile.QuadPart,
        .volume = about.dwVolumeSerialNumber,
        .number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
    };
}

os_status
os_stat(const char *path)
{
    /* Opening a named pipe would use it up. */
    g_autofree char *full = full_path(path);
    if (g_str_has_prefix(full, DEVICE_PREFIX))
        return (os_status){.kind = OS_STREAM};
    HANDLE handle = open_existing(path, FILE_READ_ATTRIBUTES);
    if (!handle)
        return (os_status){.kind = OS_MISSING};
    os_status status = describe(handle);
    CloseHandle(handle);
    return status;
}

os_status
os_fstat(int fd)
{
    return describe(handle_of(fd));
}

uint64_t
os_position(int fd)
{
    int64_t position = _telli64(fd);
    return position < 0 ? 0 : (uint64_t)position;
}

bool
os_is_local_path(const char *path)
{
    g_autofree char *full = full_path(path);
    return g_ascii_isalpha(full[0]) && full[1] == ':';
}

int
os_open_to_read(const char *path)
{
    return descriptor_of(open_existing(path, GENERIC_READ));
}

int
os_open_regular_file(const char *path)
{
    if (os_stat(path).kind == OS_FILE)
        return os_open_to_read(path);
    errno = EINVAL;
    return -1;
}

static char *
unused_name(const char *folder, const char *prefix)
{
    g_autofree char *random = g_uuid_string_random();
    g_autofree char *name = g_strconcat(prefix, random, NULL);
    return g_build_filename(folder, name, NULL);
}

int
os_create_scratch(void)
{
    g_autofree char *path = unused_name(g_get_tmp_dir(), "mprof-");
    return descriptor_of(open_handle(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                     FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL));
}

bool
os_close(int fd)
{
    return _close(fd) == 0;
}

/* Unlike FILE_FLAG_DELETE_ON_CLOSE, this can be taken back. */
static void
delete_on_close(HANDLE handle, bool deletes)
{
    FILE_DISPOSITION_INFO info = {deletes};
    SetFileInformationByHandle(handle, FileDispositionInfo, &info, sizeof info);
}

/* A viewer often holds its file, and lets nobody replace it. */
static bool
is_replaceable(const char *path)
{
    HANDLE handle = open_existing(path, GENERIC_WRITE | DELETE);
    if (handle)
        CloseHandle(handle);
    else if (GetLastError() == ERROR_SHARING_VIOLATION)
        errno = ETXTBSY;
    return handle;
}

/* Who may use the file, or NULL where the file system does not say. For g_free(). */
static void *
access_list(const char *path)
{
    g_autofree wchar_t *wide = wide_path(path);
    DWORD size = 0;
    GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    g_autofree void *list = g_malloc(size);
    return GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, list, size, &size)
               ? g_steal_pointer(&list)
               : NULL;
}

bool
os_output_open(os_output *out, const char *path)
{
    *out = (os_output){.fd = -1};
    os_kind existing = os_stat(path).kind;
    if (existing == OS_MISSING && (errno != ENOENT || !*path))
        return false;
    if (existing == OS_STREAM)
        return (out->fd = descriptor_of(open_existing(path, GENERIC_WRITE))) >= 0;
    if (existing == OS_FOLDER) {
        errno = EISDIR;
        return false;
    }
    g_autofree char *target = os_follow_links(path);
    out->target = full_path(target);
    if (existing == OS_FILE && !is_replaceable(out->target))
        return false;
    g_autofree void *access = existing == OS_FILE ? access_list(out->target) : NULL;
    g_autofree char *folder = g_path_get_dirname(out->target);
    g_autofree char *temporary = unused_name(folder, ".mprof-");
    out->handle = open_handle(temporary, GENERIC_WRITE | DELETE, CREATE_NEW, 0, access);
    if (!out->handle)
        return false;
    out->temporary = g_steal_pointer(&temporary);
    delete_on_close(out->handle, true);
    HANDLE self = GetCurrentProcess(), copy;
    if (!DuplicateHandle(self, out->handle, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return fail();
    return (out->fd = descriptor_of(copy)) >= 0;
}

/* From here on the temporary file stays until it is renamed or removed. */
static void
release(os_output *out)
{
    if (out->handle) {
        delete_on_close(out->handle, false);
        CloseHandle(g_steal_pointer(&out->handle));
    }
}

bool
os_output_commit(os_output *out, bool replace)
{
    if (!out->temporary)
        return true;
    g_autofree wchar_t *from = wide_path(out->temporary), *to = wide_path(out->target);
    release(out);
    if (!MoveFileExW(from, to, replace ? MOVEFILE_REPLACE_EXISTING : 0) && !fail()) {
        if (errno == EACCES)
            (void)is_replaceable(out->target); /* for the better cause */
        return false;
    }
    g_clear_pointer(&out->temporary, g_free);
    return true;
}

void
os_output_clear(os_output *out)
{
    release(out);
    g_autofree wchar_t *temporary = out->temporary ? wide_path(out->temporary) : NULL;
    if (temporary)
        DeleteFileW(temporary);
    g_clear_pointer(&out->temporary, g_free);
    g_clear_pointer(&out->target, g_free);
}

/* At the position, without a place. */
static ptrdiff_t
read_once(int fd, void *buffer, size_t size, OVERLAPPED *place)
{
    DWORD count = 0;
    return ReadFile(handle_of(fd), buffer, (DWORD)MIN(size, LARGEST_TRANSFER), &count, place) ||
                   GetLastError() == ERROR_HANDLE_EOF || fail() || errno == EPIPE
               ? (ptrdiff_t)count
               : -1;
}

ptrdiff_t
os_read(int fd, void *buffer, size_t size, const atomic_bool *cancelled)
{
    return os_is_cancelled(cancelled) ? -1 : read_once(fd, buffer, size, NULL);
}

ptrdiff_t
os_read_at(int fd, void *buffer, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        uint64_t at = offset + done;
        OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
        ptrdiff_t count = read_once(fd, (char *)buffer + done, size - done, &place);
        if (count < 0)
            return -1;
        if (count == 0)
            break;
        done += (size_t)count;
    }
    return (ptrdiff_t)done;
}

/* Through the C runtime, which alone knows of O_APPEND. It has no errno for a closed pipe. */
bool
os_write_all(int fd, const void *bytes, size_t size, const atomic_bool *cancelled)
{
    for (size_t done = 0; done < size;) {
        int mode = os_is_cancelled(cancelled) ? -1 : _setmode(fd, _O_BINARY);
        if (mode < 0)
            return false;
        int count =
            _write(fd, (const char *)bytes + done, (unsigned)MIN(size - done, LARGEST_TRANSFER));
        DWORD error = GetLastError();
        _setmode(fd, mode);
        SetLastError(error);
        if (count <= 0)
            return fail();
        done += (size_t)count;
    }
    return true;
}

/* Windows gives them only to a privileged user. */
void
os_advise_large_pages(void *bytes G_GNUC_UNUSED, size_t size G_GNUC_UNUSED)
{
}

bool
os_thread_start(os_thread *thread, void *(*run)(void *), void *argument)
{
    return pthread_create(thread, NULL, run, argument) == 0;
}
