// A connection to PostgreSQL that is made again when it breaks, and gives up on a server that falls silent.
// No error of its quotes the URL, which may hold a password.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <libpq-fe.h>

namespace fray {

class PostgresLink {
 public:
  /// Each column is in binary form, which for `text` and `bytea` is their bytes; none for NULL.
  using Row = std::vector<std::optional<std::string_view>>;
  using OnRow = std::function<void(const Row&)>;

  struct Statement {
    const char* text = nullptr;
    std::vector<std::string> parameters;
  };

  /// `setup` is run each time that it connects.
  explicit PostgresLink(std::string url, std::vector<Statement> setup = {});

  /// Runs one statement, a constant, with parameters in binary form. It must be safe to run twice, as it is if the
  /// connection turns out to have broken. Throws StoreError.
  void run(const char* statement, const std::vector<std::string>& parameters = {}, const OnRow& on_row = {});

  /// Returns true as soon as a notification has come or may have been missed, or false once the file `interrupt` can
  /// be read or `longest` has passed.
  bool await_notification(std::chrono::milliseconds longest, int interrupt);

  /// Throws a StoreError that names the database.
  [[noreturn]] void fail(const std::string& what) const;

 private:
  using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

  void connect();
  void exchange(const char* statement, const std::vector<std::string>& parameters, const OnRow& on_row);
  /// Returns its name on this connection.
  const std::string& prepare(const char* statement);
  void read_answer(const OnRow& on_row);
  /// Null after the last.
  Result next_result();
  bool take_notifications();
  [[noreturn]] void fail_to_reach() const;

  std::string url_;
  std::string name_;
  std::vector<Statement> setup_;
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, &PQfinish};
  std::map<const char*, std::string> prepared_;
};

}  // namespace fray
