/* The baseline: generation as a plain C program would write it.
 *
 *     loop MODEL THREADS N_CTX N_PROMPTS unified|split
 *
 * Each request on stdin is the number of new tokens, 1 for greedy or 0 to sample, then each
 * prompt's length and token ids. All prompts advance together, past any end token. The reply is
 * the seconds that took, the number of tokens made, and the seconds inside llama_decode.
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

static int64_t decoding_us;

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
    int64_t start = llama_time_us();
    require(batch->n_tokens == 0 || llama_decode(ctx, *batch) == 0, "decode");
    decoding_us += llama_time_us() - start;
    for (int i = 0; i < batch->n_tokens; i++) {
        if (batch->logits[i]) {
            struct prompt * p = &prompts[batch->seq_id[i][0]];
            p->next = llama_sampler_sample(p->sampler, ctx, i);
        }
    }
    batch->n_tokens = 0;
}

static void serve(struct llama_context * ctx, struct llama_batch * batch, int n_new) {
    int n_prompts = llama_n_seq_max(ctx), n_batch = llama_n_batch(ctx);
    bool greedy = read_int();
    struct prompt * prompts = calloc(n_prompts, sizeof *prompts);
    for (struct prompt * p = prompts; p < prompts + n_prompts; p++) {
        p->length = read_int();
        p->tokens = calloc(p->length, sizeof *p->tokens);
        for (int i = 0; i < p->length; i++) {
            p->tokens[i] = read_int();
        }
        p->sampler = make_sampler(greedy);
    }
    llama_memory_clear(llama_get_memory(ctx), false);

    decoding_us = 0;
    int64_t start = llama_time_us();
    for (int s = 0; s < n_prompts; s++) {
        for (int i = 0; i < prompts[s].length; i++) {
            add(batch, prompts[s].tokens[i], i, s, i == prompts[s].length - 1);
            if (batch->n_tokens == n_batch) {
                step(ctx, batch, prompts);
            }
        }
    }
    for (int n = 0; n < n_new; n++) {
        step(ctx, batch, prompts);
        for (int s = 0; s < n_prompts && n + 1 < n_new; s++) {
            add(batch, prompts[s].next, prompts[s].length + n, s, true);
        }
    }
    printf("%.6f %d %.6f\n", (llama_time_us() - start) / 1e6, n_prompts * n_new, decoding_us / 1e6);
    fflush(stdout);

    for (struct prompt * p = prompts; p < prompts + n_prompts; p++) {
        llama_sampler_free(p->sampler);
        free(p->tokens);
    }
    free(prompts);
}

int main(int argc, char ** argv) {
    require(argc == 6, "read the arguments");
    llama_log_set(quiet, NULL);
    llama_backend_init();
    struct llama_model * model = llama_model_load_from_file(argv[1], llama_model_default_params());
    require(model, "load the model");
    struct llama_context_params params = llama_context_default_params();
    params.n_threads = params.n_threads_batch = atoi(argv[2]);
    params.n_ctx = atoi(argv[3]);
    params.n_seq_max = atoi(argv[4]);
    params.kv_unified = !strcmp(argv[5], "unified");
    struct llama_context * ctx = llama_init_from_model(model, params);
    require(ctx, "create the context");
    struct llama_batch batch = llama_batch_init(llama_n_batch(ctx), 0, 1);

    for (int n_new; scanf("%d", &n_new) == 1;) {
        serve(ctx, &batch, n_new);
    }
    llama_batch_free(batch);
    llama_free(ctx);
    llama_model_free(model);
    return 0;
}
