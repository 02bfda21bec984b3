#include "cause/registry.h"

static const struct cause causes[] = {
#define CAUSE(name, layer, stages) {cause_##name, layer, stages},
#include "cause/registry.def"
#undef CAUSE
};

struct causes registry_causes(void)
{
    return (struct causes){causes, COUNT_OF(causes)};
}
