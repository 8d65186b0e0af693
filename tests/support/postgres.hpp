// A PostgreSQL server of one test's own, in a temporary folder. It listens only on a socket in that folder.
#pragma once

#include <chrono>
#include <csignal>
#include <functional>
#include <iterator>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <grp.h>
#include <libpq-fe.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/read_file.hpp"
#include "support/temp_folder.hpp"

namespace fray::testing {

class Postgres {
 public:
  static bool installed() { return std::filesystem::exists(FRAY_POSTGRES_BIN "/initdb"); }

  /// `settings` are the server's options. The usual ones are quick, and make a crash lose all that it may.
  explicit Postgres(std::vector<std::string> settings = {"--shared_buffers=8MB", "--fsync=off",
                                                         "--synchronous_commit=off", "--wal_writer_delay=10s"})
      : settings_(std::move(settings)) {
    // It refuses to run as root.
    if (const passwd* nobody = geteuid() == 0 ? getpwnam("nobody") : nullptr) {
      user_ = nobody->pw_uid;
      group_ = nobody->pw_gid;
    }

    give_away(folder_.path());
    make_data();
    start();
  }
  Postgres(const Postgres&) = delete;
  Postgres& operator=(const Postgres&) = delete;
  ~Postgres() { crash(); }

  std::string url() const { return "postgresql://fray:s3cret@/postgres?port=5432&host=" + folder_.path().string(); }

  /// `turn` is what to do while it waits.
  void start(const std::function<void()>& turn = [] { std::this_thread::sleep_for(std::chrono::milliseconds{10}); }) {
    std::vector<std::string> words{"postgres",           "-D", "data", "-k", folder_.path(), "--port=5432",
                                   "--listen_addresses="};
    words.insert(words.end(), settings_.begin(), settings_.end());
    server_ = launch(words);
    while (PQping(url().c_str()) != PQPING_OK) {
      if (waitpid(server_, nullptr, WNOHANG) != 0) fail("it did not start");
      // Each ping costs the server a process.
      const auto next = std::chrono::steady_clock::now() + std::chrono::milliseconds{20};
      while (std::chrono::steady_clock::now() < next) turn();
    }
  }

  /// Stops it at once. What it has only in its own memory is lost.
  void crash() {
    if (server_ == 0) return;

    kill(server_, SIGQUIT);
    waitpid(server_, nullptr, 0);
    server_ = 0;
  }

  /// Returns the first value of the answer, if it has one.
  std::string execute(const std::string& statement) const {
    PGconn* connection = PQconnectdb(url().c_str());
    PGresult* result = PQexec(connection, statement.c_str());
    std::string value = PQntuples(result) > 0 ? PQgetvalue(result, 0, 0) : "";
    PQclear(result);
    const std::string error = PQerrorMessage(connection);
    PQfinish(connection);
    if (!error.empty()) fail(error);
    return value;
  }

 private:
  /// initdb takes longer than most tests, so the first to run leaves a copy of its work in the build's folder.
  void make_data() const {
    namespace fs = std::filesystem;
    const fs::path data = folder_.path() / "data";
    std::error_code error;

    fs::copy(FRAY_POSTGRES_BLANK, data, fs::copy_options::recursive, error);
    if (!error) {
      give_away(data);
      for (const auto& entry : fs::recursive_directory_iterator{data}) give_away(entry);
      return;
    }

    fs::remove_all(data);
    int status = 0;
    waitpid(launch({"initdb", "--pgdata=data", "--username=fray", "--auth=trust", "--no-sync", "--no-locale"}), &status,
            0);
    if (status != 0) fail("initdb failed");

    const fs::path draft = FRAY_POSTGRES_BLANK "." + std::to_string(getpid());
    fs::copy(data, draft, fs::copy_options::recursive, error);
    if (!error) fs::rename(draft, FRAY_POSTGRES_BLANK, error);
    fs::remove_all(draft, error);
  }

  void give_away(const std::filesystem::path& path) const {
    if (user_ != 0 && chown(path.c_str(), user_, group_) != 0) fail(path.string() + " cannot be given away");
  }

  pid_t launch(std::vector<std::string> words) const {
    words.front().insert(0, FRAY_POSTGRES_BIN "/");
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) argv[index] = words[index].data();

    const pid_t child = fork();
    if (child < 0) fail("fork failed");
    if (child > 0) return child;

    const bool demoted = user_ == 0 || (setgroups(0, nullptr) == 0 && setgid(group_) == 0 && setuid(user_) == 0);
    if (!demoted || chdir(folder_.path().c_str()) != 0) _exit(1);

    const int log = open("log", O_WRONLY | O_CREAT | O_APPEND, 0644);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    // So that it outlives no test that is killed.
    prctl(PR_SET_PDEATHSIG, SIGQUIT);
    execv(argv[0], argv.data());
    _exit(1);
  }

  [[noreturn]] void fail(const std::string& what) const {
    throw std::runtime_error("PostgreSQL: " + what + '\n' + read_file(folder_.path() / "log"));
  }

  std::vector<std::string> settings_;
  TempFolder folder_;
  uid_t user_ = 0;
  gid_t group_ = 0;
  pid_t server_ = 0;
};

}  // namespace fray::testing
