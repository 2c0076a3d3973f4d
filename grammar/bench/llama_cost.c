// Prints the CPU time that llama.cpp spends on a grammar for one token, inside 2 and inside 12 open brackets.
// Usage: llama_cost MODEL.gguf GRAMMAR_TEXT OPENING...    Only the model's vocabulary is loaded.

#include <llama.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 20, MAX_TOKENS = 64 };

static double milliseconds_since(clock_t start) { return 1000.0 * (clock() - start) / CLOCKS_PER_SEC; }

static void apply(struct llama_sampler *sampler, llama_token_data *candidates, size_t size) {
    llama_sampler_apply(sampler, &(llama_token_data_array){.data = candidates, .size = size, .selected = -1});
}

// The usual case: the model's own choice fits the grammar.
static double check_and_accept(const struct llama_sampler *sampler, llama_token token) {
    double fastest = 1e99;
    for (int round = 0; round < ROUNDS; round++) {
        struct llama_sampler *copy = llama_sampler_clone(sampler);
        clock_t start = clock();
        apply(copy, &(llama_token_data){.id = token}, 1);
        llama_sampler_accept(copy, token);
        double taken = milliseconds_since(start);
        if (taken < fastest) fastest = taken;
        llama_sampler_free(copy);
    }
    return fastest;
}

// When it does not, every token of the vocabulary is tried.
static double mask(struct llama_sampler *sampler, int size) {
    llama_token_data *candidates = calloc(size, sizeof *candidates);
    for (int id = 0; id < size; id++) candidates[id].id = id;
    clock_t start = clock();
    apply(sampler, candidates, size);
    free(candidates);
    return milliseconds_since(start);
}

static void measure(const struct llama_vocab *vocab, const char *grammar, const char *opening, int depth) {
    struct llama_sampler *sampler = llama_sampler_init_grammar(vocab, grammar, "root");
    llama_token tokens[MAX_TOKENS];
    int length = llama_tokenize(vocab, opening, strlen(opening), tokens, MAX_TOKENS, false, false);
    if (!sampler || length <= 0) exit(1);
    for (int at = 0; at < depth * length; at++) llama_sampler_accept(sampler, tokens[at % length]);
    double fitting = check_and_accept(sampler, tokens[0]);
    printf("%s at depth %d: %.2f ms for a token that fits, %.0f ms to mask the vocabulary\n", opening, depth, fitting,
           mask(sampler, llama_vocab_n_tokens(vocab)));
    fflush(stdout);
    llama_sampler_free(sampler);
}

int main(int count, char **arguments) {
    if (count < 4) return fputs("usage: llama_cost MODEL.gguf GRAMMAR_TEXT OPENING...\n", stderr), 2;
    struct llama_model_params parameters = llama_model_default_params();
    parameters.vocab_only = true;
    struct llama_model *model = llama_model_load_from_file(arguments[1], parameters);
    if (!model) return 1;
    for (int at = 3; at < count; at++) {
        measure(llama_model_get_vocab(model), arguments[2], arguments[at], 2);
        measure(llama_model_get_vocab(model), arguments[2], arguments[at], 12);
    }
}
