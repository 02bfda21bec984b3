/* Response files: an argument "@FILE" stands for the words in FILE. */
#ifndef LINK_RESPONSE_H
#define LINK_RESPONSE_H

#include "base/list.h"

/* Clears `*is_whole` if one was left alone: it is a pipe, whose words only the linker may take, or past a limit. */
struct strings response_expand(struct arena *arena, struct strings words, bool *is_whole);

/* Splits text as GNU's tools split a response file: at blanks, with quotes and backslashes. */
struct strings response_split(struct arena *arena, const char *text);

/* The text of a response file that every linker reads back as these words. */
const char *response_join(struct arena *arena, struct strings words);

#endif
