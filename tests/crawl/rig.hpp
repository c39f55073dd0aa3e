#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "daemon/crawl/crawl.hpp"
#include "daemon/io/simulated_world.hpp"

namespace saunter::rig {

std::shared_ptr<const Graph> generated(const std::string& name);

// The production crawl on a database of its own, against a simulated network that outlives its restarts.
class Rig {
 public:
  Rig(const std::string& api, std::shared_ptr<const Graph> served, const MockOptions& options = {});
  ~Rig();
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  void use_seeds(const std::vector<std::string>& seeds);
  // One run of the daemon, through `through` if that is given. `prepare` sees the database before it does.
  CrawlStatus run(World* through = nullptr, const std::function<void(CrawlFile&)>& prepare = {});

  // The first column of each row.
  std::vector<std::string> rows(const std::string& sql) const;
  std::int64_t number(const std::string& sql) const;
  // In the order (step, walker).
  std::vector<std::string> visits() const;
  Spending costs() const;

  std::filesystem::path folder;
  std::shared_ptr<const Graph> graph;
  SimulatedWorld world;
  Config config;
  std::function<void(Crawl&)> attend = [](Crawl&) {};
};

// Passes everything on, so that a test can override one thing.
class WorldWrapper : public World {
 public:
  explicit WorldWrapper(World& inner) : inner_(inner) {}

  Now now() const override { return inner_.now(); }
  std::string clock_name() const override { return inner_.clock_name(); }
  void send(Ticket ticket, const HttpRequest& request) override { inner_.send(ticket, request); }
  std::vector<Arrival> wait(SteadyTime deadline) override { return inner_.wait(deadline); }

 private:
  World& inner_;
};

// Calls `act` before each request, with the number of those sent before it.
class Meddler final : public WorldWrapper {
 public:
  using Act = std::function<void(std::int64_t sent, const HttpRequest& request)>;

  Meddler(World& inner, Act act) : WorldWrapper(inner), act_(std::move(act)) {}

  void send(Ticket ticket, const HttpRequest& request) override {
    act_(sent_++, request);
    WorldWrapper::send(ticket, request);
  }

 private:
  Act act_;
  std::int64_t sent_ = 0;
};

struct Crash {};

// While it exists, SQLite's writes to disk fail with ENOSPC whenever `is_full` says so.
class FailingDisk {
 public:
  explicit FailingDisk(std::function<bool()> is_full);
  ~FailingDisk();
  FailingDisk(const FailingDisk&) = delete;
  FailingDisk& operator=(const FailingDisk&) = delete;
};

}  // namespace saunter::rig
