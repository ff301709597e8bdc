#include "lib/model/log.h"

#include <mprof/budget.h>

mprof_budget *
mprof_log_budget(const mprof_log *log)
{
    return (budget *)&log->budget;
}

bool
mprof_budget_charge(mprof_budget *budget, size_t bytes)
{
    return budget_charge(budget, bytes);
}

void
mprof_budget_refund(mprof_budget *budget, size_t bytes)
{
    budget_refund(budget, bytes);
}

size_t
mprof_budget_used(const mprof_budget *budget)
{
    return budget->used;
}
