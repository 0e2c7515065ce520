/* The baseline: generation as a plain C program would write it.
 *
 *     loop MODEL THREADS N_CTX N_NEW greedy|sample unified|split < prompts
 *
 * Input is a count of prompts, then each prompt's length and token ids. All prompts advance
 * together, past any end token. Output is one line of seconds for each of two runs, the first
 * being the warm-up, then the first prompt's new tokens.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "llama.h"

struct prompt {
    int length;
    llama_token * tokens;
    struct llama_sampler * sampler;
    llama_token next;
};

static void require(bool ok, const char * what) {
    if (!ok) {
        fprintf(stderr, "loop: cannot %s\n", what);
        exit(1);
    }
}

static void quiet(enum ggml_log_level level, const char * text, void * data) {
    (void) level, (void) text, (void) data;
}

static int read_int(void) {
    int value;
    require(scanf("%d", &value) == 1, "read the prompts");
    return value;
}

static struct llama_sampler * make_sampler(bool greedy) {
    struct llama_sampler * chain = llama_sampler_chain_init(llama_sampler_chain_default_params());
    if (greedy) {
        llama_sampler_chain_add(chain, llama_sampler_init_greedy());
    } else {
        llama_sampler_chain_add(chain, llama_sampler_init_top_k(40));
        llama_sampler_chain_add(chain, llama_sampler_init_top_p(0.95f, 0));
        llama_sampler_chain_add(chain, llama_sampler_init_min_p(0.05f, 0));
        llama_sampler_chain_add(chain, llama_sampler_init_temp(0.8f));
        llama_sampler_chain_add(chain, llama_sampler_init_dist(1));
    }
    return chain;
}

static void add(struct llama_batch * batch, llama_token token, int pos, int seq, bool output) {
    int i = batch->n_tokens++;
    batch->token[i] = token;
    batch->pos[i] = pos;
    batch->n_seq_id[i] = 1;
    batch->seq_id[i][0] = seq;
    batch->logits[i] = output;
}

/* Evaluates the batch, samples for each row that asked for logits, and empties the batch. */
static void step(struct llama_context * ctx, struct llama_batch * batch, struct prompt * prompts) {
    require(batch->n_tokens == 0 || llama_decode(ctx, *batch) == 0, "decode");
    for (int i = 0; i < batch->n_tokens; i++) {
        if (batch->logits[i]) {
            struct prompt * p = &prompts[batch->seq_id[i][0]];
            p->next = llama_sampler_sample(p->sampler, ctx, i);
        }
    }
    batch->n_tokens = 0;
}

int main(int argc, char ** argv) {
    require(argc == 7, "read the arguments");
    int n_new = atoi(argv[4]), n_prompts = read_int();
    struct prompt * prompts = calloc(n_prompts, sizeof *prompts);
    for (struct prompt * p = prompts; p < prompts + n_prompts; p++) {
        p->length = read_int();
        p->tokens = calloc(p->length, sizeof *p->tokens);
        for (int i = 0; i < p->length; i++) {
            p->tokens[i] = read_int();
        }
        p->sampler = make_sampler(!strcmp(argv[5], "greedy"));
    }

    llama_log_set(quiet, NULL);
    llama_backend_init();
    struct llama_model * model = llama_model_load_from_file(argv[1], llama_model_default_params());
    require(model, "load the model");
    struct llama_context_params params = llama_context_default_params();
    params.n_threads = params.n_threads_batch = atoi(argv[2]);
    params.n_ctx = atoi(argv[3]);
    params.n_seq_max = n_prompts;
    params.kv_unified = !strcmp(argv[6], "unified");
    struct llama_context * ctx = llama_init_from_model(model, params);
    require(ctx, "create the context");
    int n_batch = llama_n_batch(ctx);
    struct llama_batch batch = llama_batch_init(n_batch, 0, 1);
    llama_token * first = calloc(n_new, sizeof *first);

    for (int run = 0; run < 2; run++) {
        llama_memory_clear(llama_get_memory(ctx), false);
        int64_t start = llama_time_us();
        for (int s = 0; s < n_prompts; s++) {
            for (int i = 0; i < prompts[s].length; i++) {
                add(&batch, prompts[s].tokens[i], i, s, i == prompts[s].length - 1);
                if (batch.n_tokens == n_batch) {
                    step(ctx, &batch, prompts);
                }
            }
        }
        for (int n = 0; n < n_new; n++) {
            step(ctx, &batch, prompts);
            first[n] = prompts[0].next;
            for (int s = 0; s < n_prompts && n + 1 < n_new; s++) {
                add(&batch, prompts[s].next, prompts[s].length + n, s, true);
            }
        }
        printf("%.6f\n", (llama_time_us() - start) / 1e6);
    }
    for (int n = 0; n < n_new; n++) {
        printf("%d ", first[n]);
    }
    llama_free(ctx);
    llama_model_free(model);
    return 0;
}
