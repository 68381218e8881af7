/* Reads XML of any size from an Input, an element at a time, with libxml2. Nothing is fetched: a
 * DTD is never loaded, and a document that declares an entity is refused. Bytes and character
 * references that XML forbids, which profilers copy from names, become U+FFFD. Several threads may
 * each read a document. */
#pragma once

#include "decode/input.h"

/* It lasts for one call of the handler. */
typedef struct {
    Str name; /* without its prefix */
    const unsigned char **attributes;
    size_t attribute_count;
} XmlElement;

/* The value of "name" or "prefix:name", or the empty text. */
Str xml_attribute(const XmlElement *element, const char *name);

typedef enum {
    XML_GO_ON,
    XML_SKIP, /* from `start`: pass over the element's content and its end */
    XML_FAIL, /* the handler has filled the error */
} XmlStep;

typedef struct {
    XmlStep (*start)(void *context, const XmlElement *element);
    /* `text` is what stands between the previous tag and this one. */
    XmlStep (*end)(void *context, Str name, Str text);
    void *context;
} XmlHandler;

typedef enum { XML_WHOLE, XML_CUT_OFF, XML_FAILED } XmlOutcome;

/* Reads one document from text, and leaves the input soon after its end. `in->line` is kept right
 * for the handler. Any outcome but XML_WHOLE fills `err`. */
XmlOutcome xml_read(Input *in, const XmlHandler *handler, Error *err);

/* Passes over lines that start no further document, and says whether one does. */
bool xml_follows(Input *in);

/* For sniffers: whether `head`, which may end anywhere, starts a document with this root. */
bool xml_root_is(Str head, const char *name);
