#include "watch.h"

void bkr_mark_stale(BakerWatch* watch) {
  if (watch->being_fetched) {
    watch->stale_again = true;
  } else {
    bkr_list_append_once(&watch->watcher->stale, &watch->in_stale);
  }
}

void bkr_free_watch(BakerWatch* watch) {
  baker_shader_release(watch->held);
  baker_shader_release(watch->latest.shader);
  baker_shader_release(watch->reported.shader);
  baker_error_release(watch->latest.error);
  baker_error_release(watch->reported.error);
  free(watch->name);
  free(watch->target);
  free(watch);
}
