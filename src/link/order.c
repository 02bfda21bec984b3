#include "link/order.h"

#include "base/text.h"

struct node {
    const struct input *input;
    struct {
        LIST_OF(struct node *);
    } needs;
    size_t index, lowest; /* index 0: not visited */
    bool is_on_stack;
};

struct graph {
    struct arena *arena;
    struct table nodes;
    struct {
        LIST_OF(struct node *);
    } stack;
    size_t visited;
    struct steps reversed;
    order_filter *may_move;
    const void *context;
};

static struct node *node_of(struct graph *graph, const struct input *input)
{
    input = input_origin(input);
    void **slot = table_slot(graph->arena, &graph->nodes, input->file->path);
    if (!*slot) {
        struct node *node = *slot = ARENA_NEW(graph->arena, struct node);
        node->input = input;
    }
    return *slot;
}

static void add_edges(struct graph *graph, const struct resolution *resolution)
{
    FOR_EACH (const struct binding *binding, resolution->wanted) {
        if (!binding->definer)
            continue;
        struct node *needed = node_of(graph, binding->definer->input);
        FOR_EACH (const struct unit *referrer, binding->referrers) {
            struct node *user = referrer->input ? node_of(graph, referrer->input) : needed;
            bool is_known = user == needed;
            FOR_EACH (const struct node *known, user->needs)
                is_known |= known == needed;
            if (!is_known)
                LIST_ADD(graph->arena, &user->needs, needed);
        }
    }
}

/* Tarjan's algorithm, which yields the strongly connected components with the most needed first. */
static void visit(struct graph *graph, struct node *node)
{
    node->index = node->lowest = ++graph->visited;
    node->is_on_stack = true;
    const size_t bottom = graph->stack.count;
    LIST_ADD(graph->arena, &graph->stack, node);
    FOR_EACH (struct node *needed, node->needs) {
        if (!needed->index && graph->may_move(needed->input, graph->context))
            visit(graph, needed);
        if (needed->is_on_stack && needed->lowest < node->lowest)
            node->lowest = needed->lowest;
    }
    if (node->lowest != node->index)
        return;
    struct inputs step = {0};
    for (size_t i = bottom; i < graph->stack.count; i++) {
        graph->stack.items[i]->is_on_stack = false;
        LIST_ADD(graph->arena, &step, (struct input *)graph->stack.items[i]->input);
    }
    graph->stack.count = bottom;
    LIST_ADD(graph->arena, &graph->reversed, step);
}

struct steps order_libraries(struct arena *arena, const struct resolution *resolution, struct inputs roots,
                             order_filter *may_move, const void *context)
{
    struct graph graph = {.arena = arena, .may_move = may_move, .context = context};
    add_edges(&graph, resolution);
    for (size_t i = roots.count; i--;)
        if (!node_of(&graph, roots.items[i])->index)
            visit(&graph, node_of(&graph, roots.items[i]));
    struct steps steps = {0};
    for (size_t i = graph.reversed.count; i--;)
        LIST_ADD(arena, &steps, graph.reversed.items[i]);
    return steps;
}
