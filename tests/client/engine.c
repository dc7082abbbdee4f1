// What an engine in C does with the client. It is only compiled and linked.
#include <baker/client.h>
#include <stdio.h>

int main(void) {
  const BakerAxis axes[] = {{"LIT", "1"}};
  const BakerRequest request = {sizeof request, "mesh.frag", axes, 1};
  BakerClient* client = baker_client_create(NULL, NULL);
  const BakerShader* shader = baker_fetch(client, &request, 5000, NULL);
  BakerWatch* watch = baker_watch(client, &request, shader, NULL, NULL);
  for (const BakerEvent* event; (event = baker_poll(client));) {
    if (event->error) puts(event->error->message);
  }
  baker_unwatch(watch);
  baker_shader_release(shader);
  baker_client_destroy(client);
  return 0;
}
