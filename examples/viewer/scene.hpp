// The hot reload: all of the viewer that speaks to Shader Baker.
#pragma once

#include <baker/client.hpp>
#include <memory>
#include <span>

#include "pipeline.hpp"

namespace viewer {

class Scene {
 public:
  /// Does not wait for the daemon, which may start later. `axes` are those of picture.frag.
  Scene(const Gpu& gpu, const baker::client::Options& options, std::span<const BakerAxis> axes);

  /// Call it once a frame. It never waits for the daemon. Returns whether there was news, which it prints.
  bool update();

  /// The last good one, or null.
  const Pipeline* pipeline() const { return pipeline_.get(); }
  bool has_reported_trouble() const { return has_reported_trouble_; }

 private:
  void rebuild();
  void report(const BakerError& error);

  const Gpu& gpu_;
  baker::client::Client client_;  // Before its watches, which must end first.
  baker::client::Watch vertex_;
  baker::client::Watch fragment_;
  std::unique_ptr<Pipeline> pipeline_;
  bool has_reported_trouble_ = false;
};

}  // namespace viewer
