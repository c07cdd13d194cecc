/* What C11 and C++11 spell differently. Every public header compiles alone, in both. */
#ifndef PQBOOT_LANGUAGE_H
#define PQBOOT_LANGUAGE_H

#ifdef __cplusplus
#define PQB_BEGIN_DECLS extern "C" {
#define PQB_END_DECLS }
#define PQB_STATIC_ASSERT static_assert
#define PQB_ALIGNAS alignas
#else
#define PQB_BEGIN_DECLS
#define PQB_END_DECLS
#define PQB_STATIC_ASSERT _Static_assert
#define PQB_ALIGNAS _Alignas
#endif

#endif
