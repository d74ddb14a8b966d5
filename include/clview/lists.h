/** @file
 * Macros that write a list and its length as consecutive arguments, in C and in C++.
 */
#ifndef CLVIEW_LISTS_H
#define CLVIEW_LISTS_H

#include <clview/types.h>

/** @def CLV_DIMS
 * `CLV_DIMS(2, 3)` is the two arguments `rank, dims`. It also serves for lists of axes. An empty
 * list is written `0, NULL`. The list lasts until the end of the statement. */

/** @def CLV_ARGS
 * `CLV_ARGS(a, b)` is the three arguments `"a, b", 2, values`. None is written `NULL, 0, NULL`. */

/** @def CLV_ARRAYS
 * `CLV_ARRAYS(a, b)` is the two arguments `2, arrays`. */

#ifdef __cplusplus

/** @cond */
extern "C++" {
namespace clv_detail {
template <typename Item, size_t Count> struct List {
    Item items[Count];
    const Item *data() const {
        return items;
    }
};

template <typename... Values> char (&count(const Values &...))[sizeof...(Values)];

template <typename... Values> List<int64_t, sizeof...(Values)> integers(Values... values) {
    return {{static_cast<int64_t>(values)...}};
}

template <typename... Values> List<clv_array *, sizeof...(Values)> arrays(Values... values) {
    return {{values...}};
}
} // namespace clv_detail
}

#define CLV_DETAIL_RANK(...) static_cast<int>(sizeof(clv_detail::count(__VA_ARGS__)))
/** @endcond */

#define CLV_DIMS(...) CLV_DETAIL_RANK(__VA_ARGS__), clv_detail::integers(__VA_ARGS__).data()
#define CLV_ARRAYS(...) \
    sizeof(clv_detail::count(__VA_ARGS__)), clv_detail::arrays(__VA_ARGS__).data()

#else

/** @cond */
#define CLV_DETAIL_RANK(...) ((int)(sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t)))
/** @endcond */

#define CLV_DIMS(...) CLV_DETAIL_RANK(__VA_ARGS__), ((const int64_t[]){__VA_ARGS__})
#define CLV_ARRAYS(...)                                                \
    (sizeof((clv_array *const[]){__VA_ARGS__}) / sizeof(clv_array *)), \
        ((clv_array *const[]){__VA_ARGS__})

#endif

#define CLV_ARGS(...) #__VA_ARGS__, CLV_ARRAYS(__VA_ARGS__)

/** In place of the two arguments `count, axes`: every axis. */
#define CLV_ALL_AXES (-1), NULL

#endif
