/* The C type that best fits a data label, judged from the directive that follows it. */
#ifndef GDBSTUB_FRAMES_LABEL_TYPES_H
#define GDBSTUB_FRAMES_LABEL_TYPES_H

#include "loader/declarations.h"

typedef enum Element {
    ELEMENT_CHAR,
    ELEMENT_SIGNED_BYTE,
    ELEMENT_BYTE,
    ELEMENT_SHORT,
    ELEMENT_INT,
    ELEMENT_LONG_LONG,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_STRING_POINTER,
    ELEMENT_POINTER,
    ELEMENT_COUNT,
} Element;

typedef struct ElementInfo {
    const char *name; /* NULL for a pointer */
    uint8_t size, encoding;
} ElementInfo;

extern const ElementInfo element_info[ELEMENT_COUNT];

typedef struct LabelType {
    Element element;
    uint32_t length; /* 0 if it is not an array */
} LabelType;

/* With no declaration, as when a macro made the label, it goes by the size and the contents. */
LabelType label_type(Image *image, const Symbol *label, const Declaration *declaration);

#endif
