#include "postgres_link.hpp"

#include <array>
#include <utility>

#include <sys/poll.h>

#include <fray/store/sql.hpp>
#include <fray/store/store.hpp>

namespace fray {
namespace {

constexpr int kLongestSilenceMs = 10'000;

std::string name_of(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options{PQconninfoParse(url.c_str(), nullptr),
                                                                             &PQconninfoFree};
  std::map<std::string, std::string> given;
  for (const PQconninfoOption* option = options.get(); option != nullptr && option->keyword != nullptr; ++option) {
    if (option->val != nullptr) given[option->keyword] = option->val;
  }

  // A bare @ or / in a password puts the rest of it in one of these.
  if (!options || (given["host"] + given["port"] + given["dbname"]).find('@') != std::string::npos) {
    throw StoreError(
        "the store's URL is malformed: write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "and percent-encode any @, / or % in the password");
  }
  return "'" + given["dbname"] + "'" + (given["host"].empty() ? "" : " at " + given["host"]);
}

std::string first_line(const char* message) {
  const std::string_view text = message;
  return std::string{text.substr(0, text.find('\n'))};
}

PostgresLink::Row row_of(const PGresult* result) {
  PostgresLink::Row row(PQnfields(result));
  for (int column = 0; column < PQnfields(result); ++column) {
    if (PQgetisnull(result, 0, column) != 0) continue;
    row[column].emplace(PQgetvalue(result, 0, column), PQgetlength(result, 0, column));
  }
  return row;
}

}  // namespace

PostgresLink::PostgresLink(std::string url, std::vector<Statement> setup)
    : url_(std::move(url)), name_(name_of(url_)), setup_(std::move(setup)) {}

void PostgresLink::run(const char* statement, const std::vector<std::string>& parameters, const OnRow& on_row) {
  bool answered = false;
  const auto take = [&](const Row& row) {
    answered = true;
    if (on_row) on_row(row);
  };

  for (bool reused = connection_ != nullptr;; reused = false) {
    try {
      if (!connection_) connect();
      return exchange(statement, parameters, take);
    } catch (const std::exception&) {
      const bool broken = PQstatus(connection_.get()) == CONNECTION_BAD;
      // It may be in the middle of an answer.
      connection_.reset();
      if (!reused || !broken || answered) throw;
    }
  }
}

bool PostgresLink::await_notification(std::chrono::milliseconds longest, int interrupt) {
  // Some may have come along with the answer to a statement.
  if (!connection_ || take_notifications()) return true;

  std::array<pollfd, 2> files{
      {{.fd = PQsocket(connection_.get()), .events = POLLIN}, {.fd = interrupt, .events = POLLIN}}};
  if (poll(files.data(), files.size(), static_cast<int>(longest.count())) <= 0 || files[0].revents == 0) return false;
  if (PQconsumeInput(connection_.get()) != 0) return take_notifications();

  connection_.reset();
  return true;
}

bool PostgresLink::take_notifications() {
  bool any = false;
  while (PGnotify* notification = PQnotifies(connection_.get())) {
    PQfreemem(notification);
    any = true;
  }
  return any;
}

void PostgresLink::connect() {
  // The URL comes last, so that it may override the others.
  const std::array<const char*, 5> keys{"connect_timeout", "tcp_user_timeout", "application_name", "dbname", nullptr};
  const std::array<const char*, 5> values{"5", "10000", "fray", url_.c_str(), nullptr};

  prepared_.clear();
  connection_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
  if (PQstatus(connection_.get()) != CONNECTION_OK) fail_to_reach();

  PQsetNoticeProcessor(connection_.get(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
  const auto ignore = [](const Row& /*row*/) {};
  exchange(sql::settings, {}, ignore);
  for (const Statement& statement : setup_) exchange(statement.text, statement.parameters, ignore);
}

void PostgresLink::exchange(const char* statement, const std::vector<std::string>& parameters, const OnRow& on_row) {
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (const std::string& parameter : parameters) {
    values.push_back(parameter.data());
    lengths.push_back(static_cast<int>(parameter.size()));
  }

  constexpr int kBinary = 1;
  const std::vector<int> formats(parameters.size(), kBinary);
  if (PQsendQueryPrepared(connection_.get(), prepare(statement).c_str(), static_cast<int>(values.size()), values.data(),
                          lengths.data(), formats.data(), kBinary) == 0) {
    fail_to_reach();
  }
  PQsetSingleRowMode(connection_.get());
  read_answer(on_row);
}

const std::string& PostgresLink::prepare(const char* statement) {
  const auto [entry, is_new] = prepared_.try_emplace(statement, "fray_" + std::to_string(prepared_.size()));
  if (is_new) {
    if (PQsendPrepare(connection_.get(), entry->second.c_str(), statement, 0, nullptr) == 0) fail_to_reach();
    read_answer({});
  }
  return entry->second;
}

void PostgresLink::read_answer(const OnRow& on_row) {
  // The commit is certain only after the last result. An error that ends the connection is followed by that end.
  std::string error;
  while (const Result result = next_result()) {
    if (PQresultStatus(result.get()) == PGRES_SINGLE_TUPLE) on_row(row_of(result.get()));
    if (error.empty()) error = first_line(PQresultErrorMessage(result.get()));
  }
  if (!error.empty()) fail("failed: " + error);
}

PostgresLink::Result PostgresLink::next_result() {
  while (PQisBusy(connection_.get()) != 0) {
    pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN};
    const int ready = poll(&socket, 1, kLongestSilenceMs);
    if (ready == 0) fail("did not answer within " + std::to_string(kLongestSilenceMs / 1000) + " s");
    if (PQconsumeInput(connection_.get()) == 0) fail_to_reach();
  }
  return {PQgetResult(connection_.get()), &PQclear};
}

void PostgresLink::fail_to_reach() const {
  fail("cannot be reached: " + first_line(PQerrorMessage(connection_.get())));
}

void PostgresLink::fail(const std::string& what) const {
  throw StoreError("the store in the database " + name_ + ' ' + what);
}

}  // namespace fray
