// Workgroups stride over the rows, so that one launch takes any number of them.

#define THREADS 256u

#define FOR_EACH(index, count) for (uint index = global_index(); index < (count); index += group_count() * THREADS)
