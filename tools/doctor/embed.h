/* Puts a file's bytes into the program, from NAME up to NAME_end. */
#ifndef WPX_DOCTOR_EMBED_H
#define WPX_DOCTOR_EMBED_H

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n.balign 16\n" #name ":\n.incbin \"" path "\"\n" #name           \
            "_end:\n.popsection");                                                                 \
    __attribute__((visibility("hidden"))) extern const char(name)[], name##_end[]

#endif
