#include "doctor/signature.h"

#include <string.h>

static int nesting(char letter) {
    if (letter == '(' || letter == '<' || letter == '[' || letter == '{')
        return 1;
    return letter == ')' || letter == '>' || letter == ']' || letter == '}' ? -1 : 0;
}

/* If the first `length` letters end with `closer`, the length without those brackets. */
static int before_brackets(const char *text, int length, char closer) {
    if (!length || text[length - 1] != closer)
        return length;
    for (int at = length - 1, depth = 0; at > 0; at--)
        if ((depth += nesting(text[at])) == 0)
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
    for (int at = begin, depth = 0; at < length; at++) {
        depth += nesting(signature[at]);
        if ((depth == 0 && signature[at] == ',') || at == length - 1) {
            if (--ordinal == 0)
                return (piece){signature + begin, at > begin ? at - begin : 0};
            begin = at + (int)strlen(", ");
        }
    }
    return (piece){"", 0};
}
