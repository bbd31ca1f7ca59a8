#include "doctor/signature.h"

#include <stdbool.h>
#include <string.h>

typedef struct nesting {
    int round; /* and square, and curly */
    int angle;
} nesting;

/* As in Tile<(1)<<(4)>. A comparison by > has parentheses of its own. */
static bool is_operator(const char *text, int at) {
    int first = at - (at > 0 && text[at - 1] == '<');
    return first > 0 && text[first - 1] == ')' && text[at + strspn(text + at, "<=")] == '(';
}

/* Takes in a letter, going either way. Returns whether every bracket so far is matched. */
static bool follow_brackets(nesting *depth, const char *text, int at) {
    char letter = text[at];
    depth->round += (strchr("([{", letter) != NULL) - (strchr(")]}", letter) != NULL);
    if (!depth->round)
        depth->angle += (letter == '<' && !is_operator(text, at)) - (letter == '>');
    return !depth->round && !depth->angle;
}

/* If the first `length` letters end with `closer`, the length without those brackets. */
static int before_brackets(const char *text, int length, char closer) {
    if (!length || text[length - 1] != closer)
        return length;
    nesting depth = {0};
    for (int at = length - 1; at > 0; at--)
        if (follow_brackets(&depth, text, at))
            return at;
    return length;
}

piece function_name(const char *signature) {
    int end = before_brackets(signature, (int)strlen(signature), ')');
    int begin = strncmp(signature, "void ", strlen("void ")) ? 0 : (int)strlen("void ");
    return (piece){signature + begin, end > begin ? end - begin : 0};
}

piece bare_name(const char *signature) {
    piece whole = function_name(signature);
    int end = before_brackets(whole.text, whole.length, '>');
    int begin = end;
    while (begin && whole.text[begin - 1] != ':' && whole.text[begin - 1] != ' ')
        begin--;
    return (piece){whole.text + begin, end - begin};
}

piece parameter_type(const char *signature, uint64_t ordinal) {
    int length = (int)strlen(signature);
    int begin = before_brackets(signature, length, ')') + 1;
    nesting depth = {0};
    for (int at = begin; at < length; at++) {
        if ((follow_brackets(&depth, signature, at) && signature[at] == ',') || at == length - 1) {
            if (--ordinal == 0)
                return (piece){signature + begin, at > begin ? at - begin : 0};
            begin = at + (int)strlen(", ");
        }
    }
    return (piece){"", 0};
}
