/* Random views, applied alike to a model and to its handle. */
#ifndef CLVIEW_TESTS_MODEL_VIEWS_H
#define CLVIEW_TESTS_MODEL_VIEWS_H

#include "support/model.h"

enum { MODEL_MAX_DEPTH = 12 };

/* Stacks `depth` views. With `computed`, elementwise steps come between them. The choices depend
 * only on the trial's random state and on the model's shape and type. */
void model_stack(Trial *trial, Model *model, int depth, bool computed);

/* Takes the field that the model follows, if its handle is still a record. */
void model_take_field(Trial *trial, Model *model);

/* Changes the model to `model + other`, an expression. Both have one shape and type. */
void model_add(Trial *trial, Model *model, const Model *other);

/* Views that give the model this shape. If it has no elements, the shape has none. */
void model_fit(Trial *trial, Model *model, const Shape *shape);

/* Cuts two slices of one shape, which may overlap, interleave or lie apart, out of `model`. */
Model model_split(Trial *trial, Model *model);

#endif
