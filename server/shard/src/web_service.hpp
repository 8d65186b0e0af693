// A service at a URL: each call is posted to it as JSON, by a thread of its own, and its response is the reply.
//
// It goes to that URL and no other, whatever a proxy setting or a redirect says. No error quotes the URL, which may
// hold a password.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include <fray/combat/inputs.hpp>

namespace fray {

class WebService {
 public:
  /// `answer` is called once for each call, on either thread, unless the service is destroyed first.
  /// Throws std::invalid_argument for a URL that is not http or https.
  WebService(const std::string& url, std::function<void(Reply)> answer);
  WebService(const WebService&) = delete;
  WebService& operator=(const WebService&) = delete;
  ~WebService();

  void post(const ServiceCall& call);
  /// Whether every call has had its answer.
  bool idle() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace fray
