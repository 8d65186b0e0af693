#include "web_service.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <stdexcept>
#include <thread>
#include <utility>

#include <curl/curl.h>

#include <fray/shard/json.hpp>

namespace fray {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kMostAtOnce = 64;
constexpr std::size_t kMostUnanswered = 4096;
constexpr std::size_t kLongestResponse = std::size_t{512} * 1024;
constexpr int kLongestSleepMs = 1000;

template <auto kFree>
struct Freeing {
  void operator()(auto* handle) const { kFree(handle); }
};
using Easy = std::unique_ptr<CURL, Freeing<curl_easy_cleanup>>;
using Multi = std::unique_ptr<CURLM, Freeing<curl_multi_cleanup>>;
using Headers = std::unique_ptr<curl_slist, Freeing<curl_slist_free_all>>;

std::string checked_url(const std::string& url) {
  const std::unique_ptr<CURLU, Freeing<curl_url_cleanup>> parsed{curl_url()};
  const bool web = curl_strnequal(url.c_str(), "http://", 7) != 0 || curl_strnequal(url.c_str(), "https://", 8) != 0;
  if (!web) throw std::invalid_argument("its URL must begin with http:// or https://");

  if (const CURLUcode error = curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0); error != CURLUE_OK) {
    throw std::invalid_argument(std::string{"its URL will not do: "} + curl_url_strerror(error));
  }
  return url;
}

Multi make_multi() {
  static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  Multi multi{kStarted == CURLE_OK ? curl_multi_init() : nullptr};
  if (!multi) throw std::runtime_error("libcurl could not start");
  return multi;
}

std::size_t gather(const char* bytes, std::size_t /*one*/, std::size_t size, void* into) {
  auto& response = *static_cast<std::string*>(into);
  if (response.size() + size > kLongestResponse) return 0;

  response.append(bytes, size);
  return size;
}

struct Transfer {
  Reply reply(CURLcode result) const {
    const auto failure = [&](std::string why) { return Reply{.call = call, .error = std::move(why)}; };
    if (result == CURLE_OPERATION_TIMEDOUT) return failure("timeout");
    if (result == CURLE_WRITE_ERROR) return failure("the service's answer is longer than 512 KiB");
    if (result != CURLE_OK) return failure(std::string{"the service cannot be reached: "} + curl_easy_strerror(result));

    long status = 0;
    curl_easy_getinfo(easy.get(), CURLINFO_RESPONSE_CODE, &status);
    if (status / 100 != 2) return failure("the service answered with status " + std::to_string(status));

    try {
      const bool empty = response.find_first_not_of(" \t\r\n") == std::string::npos;
      Value body = empty ? Value{} : from_json(response);
      if (const auto fault = fault_of(body); !fault.empty()) throw std::invalid_argument(std::string{fault});
      return {call, std::move(body)};
    } catch (const std::invalid_argument& error) {
      return failure(std::string{"the service's answer will not do: "} + error.what());
    }
  }

  std::uint64_t call = 0;
  std::string response;
  Easy easy{curl_easy_init()};
};

}  // namespace

class WebService::State {
 public:
  State(const std::string& url, std::function<void(Reply)> answer)
      : url_(checked_url(url)), answer_(std::move(answer)) {
    // An empty Expect spares a round trip.
    for (const char* header : {"Content-Type: application/json", "Accept: application/json", "Expect:"}) {
      headers_.reset(curl_slist_append(headers_.release(), header));
    }
    worker_ = std::thread{[this] { run(); }};
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    stopping_ = true;
    curl_multi_wakeup(multi_.get());
    worker_.join();
    for (const auto& [easy, transfer] : running_) curl_multi_remove_handle(multi_.get(), easy);
  }

  void post(const ServiceCall& call) {
    if (unanswered_ >= kMostUnanswered)
      return answer_({.call = call.id, .error = "too many calls wait for the service"});

    ++unanswered_;
    const std::scoped_lock lock{mutex_};
    waiting_.push_back({call, Clock::now() + call.timeout});
    // The thread takes all that it can each time, so it need only hear of the first.
    if (waiting_.size() == 1) curl_multi_wakeup(multi_.get());
  }

  bool idle() const { return unanswered_ == 0; }

 private:
  struct Waiting {
    ServiceCall call;
    Clock::time_point deadline;
  };

  void run() {
    while (!stopping_) {
      int count = 0;
      curl_multi_perform(multi_.get(), &count);
      while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &count)) {
        if (message->msg == CURLMSG_DONE) finish(message->easy_handle, message->data.result);
      }

      while (const std::optional<Waiting> next = take()) start(*next);
      curl_multi_poll(multi_.get(), nullptr, 0, kLongestSleepMs, nullptr);
    }
  }

  std::optional<Waiting> take() {
    const std::scoped_lock lock{mutex_};
    if (waiting_.empty() || running_.size() == kMostAtOnce) return std::nullopt;

    std::optional<Waiting> next{std::move(waiting_.front())};
    waiting_.pop_front();
    return next;
  }

  void start(const Waiting& waiting) {
    const ServiceCall& call = waiting.call;
    const Millis left = std::chrono::ceil<Millis>(waiting.deadline - Clock::now());
    if (left <= Millis{0}) return conclude({.call = call.id, .error = "timeout"});

    auto transfer = std::make_unique<Transfer>();
    transfer->call = call.id;
    CURL* easy = transfer->easy.get();
    const std::string json = to_json(Value::Map{{"id", run_ + std::to_string(call.id)},
                                                {"service", call.service},
                                                {"character", call.character},
                                                {"body", call.body}});

    curl_easy_setopt(easy, CURLOPT_URL, url_.c_str());
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "fray");
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers_.get());
    curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, json.c_str());
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, static_cast<long>(left.count()));
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, gather);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &transfer->response);

    if (curl_multi_add_handle(multi_.get(), easy) != CURLM_OK) return conclude(transfer->reply(CURLE_FAILED_INIT));
    running_.emplace(easy, std::move(transfer));
  }

  void finish(CURL* easy, CURLcode result) {
    curl_multi_remove_handle(multi_.get(), easy);
    conclude(running_.extract(easy).mapped()->reply(result));
  }

  void conclude(Reply reply) {
    answer_(std::move(reply));
    --unanswered_;
  }

  Multi multi_ = make_multi();
  std::string url_;
  std::function<void(Reply)> answer_;
  Headers headers_;
  /// Begins the id of each call, so that the next run of the shard does not repeat them.
  std::string run_ = std::to_string(std::random_device{}()) + '-' + std::to_string(std::random_device{}()) + '-';
  std::atomic<std::size_t> unanswered_ = 0;
  std::atomic<bool> stopping_ = false;

  std::mutex mutex_;
  std::deque<Waiting> waiting_;

  /// The thread's own.
  std::map<CURL*, std::unique_ptr<Transfer>> running_;
  std::thread worker_;
};

WebService::WebService(const std::string& url, std::function<void(Reply)> answer)
    : state_(std::make_unique<State>(url, std::move(answer))) {}

WebService::~WebService() = default;

void WebService::post(const ServiceCall& call) {
  state_->post(call);
}

bool WebService::idle() const {
  return state_->idle();
}

}  // namespace fray
