/* Source lines, from an object's debug information. Each is "FILE:LINE", or NULL. libbfd is confined to this module. */
#ifndef OBJECT_LINES_H
#define OBJECT_LINES_H

#include "object/file.h"

const char *lines_of_reference(struct file *object, const char *symbol);
const char *lines_of_definition(struct file *object, const char *symbol);

#endif
