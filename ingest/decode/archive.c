#include "decode/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

#include "base/limits.h"
#include "base/path.h"
#include "base/spell.h"
#include "decode/decompressor.h"

typedef struct {
    Archive *archive;
    struct archive *reader;
    const char *path;
    Unpacked *unpacked;
} Unpacker;

bool archive_sniff(Str head)
{
    return str_starts(head, "PK\3\4") || str_starts(head, "PK\5\6") ||
           (str_starts(str_from(head, 257), "ustar") && str_find_char(head, '\0') < 257);
}

static bool damaged(const Unpacker *unpacker)
{
    return fail(&unpacker->archive->error, where_file(unpacker->path),
                "the archive cannot be read: %s", library_error(unpacker->reader));
}

static bool too_large(const Unpacker *unpacker)
{
    return fail(&unpacker->archive->error, where_file(unpacker->path),
                "the archives hold more than the limit of %zu MiB or %s files; unpack this one",
                LIMIT_UNPACKED >> 20, spell_count(LIMIT_UNPACKED_FILES).text);
}

static bool spend(const Unpacker *unpacker, uint64_t bytes, uint64_t entries)
{
    Unpacked *unpacked = unpacker->unpacked;
    unpacked->bytes += bytes;
    unpacked->entries += entries;
    return (unpacked->bytes <= LIMIT_UNPACKED && unpacked->entries <= LIMIT_UNPACKED_FILES) ||
           too_large(unpacker);
}

/* Finds or adds the entry at `path`, with the folders that lead to it. Windows' tools separate them
 * with backslashes. A path never leads out of the archive: "/" and ".." are dropped. */
static bool place_entry(const Unpacker *unpacker, Str path, uint32_t *id)
{
    Archive *archive = unpacker->archive;
    Buf tidy = {0};
    bool ok = spend(unpacker, path.len, 1);
    for (*id = 0; ok && path.len > 0;) {
        Str part = str_head(path, strcspn(path.ptr, "/\\"));
        path = str_from(path, part.len + 1);
        if (part.len == 0 || str_is(part, ".") || str_is(part, ".."))
            continue;
        if (tidy.len > 0)
            buf_add_char(&tidy, '/');
        buf_add(&tidy, part);
        uint32_t parent = *id;
        *id = names_intern(&archive->paths, buf_str(&tidy));
        if (*id < archive->entries.len)
            continue;
        ArchiveEntry entry = {
            .kind = FILE_FOLDER, .first = NO_ID, .next = archive->entries.at[parent].first};
        vec_push(&archive->entries, entry);
        archive->entries.at[parent].first = *id;
        ok = spend(unpacker, tidy.len, path.len > 0);
    }
    vec_free(&tidy);
    return ok;
}

static bool read_bytes(const Unpacker *unpacker, int64_t declared, Buf *bytes)
{
    if (declared > 0 && (uint64_t)declared > LIMIT_UNPACKED - unpacker->unpacked->bytes)
        return too_large(unpacker);
    char block[KIB(64)];
    bytes->len = 0;
    for (la_ssize_t got; (got = archive_read_data(unpacker->reader, block, sizeof block)) != 0;) {
        if (got < 0)
            return damaged(unpacker);
        if (!spend(unpacker, (uint64_t)got, 0))
            return false;
        buf_add(bytes, (Str){block, (size_t)got});
    }
    return true;
}

/* A later entry of the same path replaces an earlier one, as it would on disk. */
static bool read_entry(const Unpacker *unpacker, struct archive_entry *header)
{
    uint32_t id;
    const char *path = archive_entry_pathname(header);
    if (!path)
        return damaged(unpacker);
    if (!place_entry(unpacker, str_of(path), &id))
        return false;
    if (id == 0 || archive_entry_filetype(header) == AE_IFDIR)
        return true;
    ArchiveEntry *entry = &unpacker->archive->entries.at[id];
    bool is_regular = archive_entry_filetype(header) == AE_IFREG && !archive_entry_hardlink(header);
    entry->kind = is_regular ? FILE_REGULAR : FILE_OTHER;
    return !is_regular || read_bytes(unpacker, archive_entry_size(header), &entry->bytes);
}

static bool read_entries(const Unpacker *unpacker, Str bytes)
{
    struct archive *reader = unpacker->reader;
    archive_read_support_format_zip(reader);
    archive_read_support_format_tar(reader);
    int status = bytes.ptr ? archive_read_open_memory(reader, bytes.ptr, bytes.len)
                           : archive_read_open_filename(reader, unpacker->path, KIB(64));
    for (struct archive_entry *header; status == ARCHIVE_OK || status == ARCHIVE_WARN;) {
        status = archive_read_next_header(reader, &header);
        if ((status == ARCHIVE_OK || status == ARCHIVE_WARN) && !read_entry(unpacker, header))
            return false;
    }
    return status == ARCHIVE_EOF || damaged(unpacker);
}

static void free_entries(Archive *archive)
{
    vec_each (entry, &archive->entries)
        vec_free(&entry->bytes);
    vec_free(&archive->entries);
    names_free(&archive->paths);
}

Archive *archive_unpack(const char *path, Str bytes, Unpacked *unpacked)
{
    Archive *archive = mem_new(Archive, 1);
    names_intern(&archive->paths, STR(""));
    vec_push(&archive->entries, (ArchiveEntry){.kind = FILE_FOLDER, .first = NO_ID, .next = NO_ID});
    /* libarchive gives names in the thread's locale, and the C locale has only ASCII. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), earlier = uselocale(utf8);
    Unpacker unpacker = {archive, decompressor_new(path, &archive->error), path, unpacked};
    archive->failed = !unpacker.reader || !read_entries(&unpacker, bytes);
    archive_read_free(unpacker.reader);
    uselocale(earlier);
    if (utf8)
        freelocale(utf8);
    if (archive->failed)
        free_entries(archive);
    return archive;
}

void archive_discard(Archive *archive)
{
    free_entries(archive);
    free(archive);
}
