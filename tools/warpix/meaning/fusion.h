/* Gathers steps into one of the library's chains, for as long as that is sure to give what
 * meaning_run gives for each in turn. It is not where a step's way of running depends on samples
 * that earlier steps have yet to make: a blur can leave a picture opaque, or turn infinities into
 * NaN. Nor is it where samples are missing, since those are mended on the host. */
#ifndef WPX_MEANING_FUSION_H
#define WPX_MEANING_FUSION_H

#include "meaning/meaning.h"

#define MOST_LINKS 64

/* One step of the chain. */
typedef struct fusion_link {
    wpx_step step; /* without its parameters */
    wpx_any_params params;
    int number; /* the caller's, of the step that it belongs to */
} fusion_link;

/* What is known of whether the picture so far has transparency, or has NaN. */
typedef enum knowledge {
    KNOWN_ABSENT,
    AS_IN_SOURCE,
    ABSENT_IF_SO_IN_SOURCE,
    NOT_KNOWN
} knowledge;

typedef struct fusion {
    meaning meaning; /* of the picture so far */
    int link_count;

    const meaning_call *call;
    wpx_image shape; /* of the picture so far, with the alpha that the chain knows of */
    knowledge transparency;
    knowledge nan;
    bool is_surveyed;
    meaning_findings of_source;
    bool has_chosen_alpha;
    bool is_closed; /* alpha has become a band, which a chain would not let a step work on */
    wpx_alpha source_alpha;
    int operand_count;
    fusion_link links[MOST_LINKS];
} fusion;

/* The call has one source. Its destination is not needed until the run. */
void start_fusion(fusion *self, const meaning_call *call);

/* Adds the step if it can join the others. `result` is the shape that it gives. If the first one
 * does not join, it needs meaning_run. */
wpx_status offer_step(fusion *self, const wpx_step *step, meaning_pixel given,
                      const wpx_image *result, int number, bool *has_joined);

/* A chain, with its plans and scratch, that serves each later fusion of the very same steps. */
typedef struct kept_chain {
    wpx_chain *chain;
    fusion_link *links;
    int link_count;
} kept_chain;

/* Runs the steps into `dst`. If one is refused, *refused becomes its number. */
wpx_status run_fusion(const fusion *self, kept_chain *kept, const wpx_image *dst, int *refused);

void forget_chain(kept_chain *kept);

#endif
