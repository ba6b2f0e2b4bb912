#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

// An HTTP server on 127.0.0.1, which is all that the rest of the program sees of cpp-httplib.
namespace worklog::platform {

struct WebRequest {
  using Fields = std::map<std::string, std::string, std::less<>>;

  std::string method;
  std::string path;
  Fields query;
  Fields headers;  // By their names in lower case. The values of a repeated one are joined with commas.
  std::string body;
};

struct WebResponse {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
};

// The handlers run on several threads at once, and must not throw.
struct Site {
  int port = 0;  // Zero for any that is free.
  std::size_t most_body_bytes = 0;
  WebRequest::Fields headers;  // Of every response.
  std::function<void(int port)> on_listening;
  // Sees each request before its body is read. Only a POST may be left unanswered.
  std::function<std::optional<WebResponse>(const WebRequest&)> on_head;
  std::function<WebResponse(const WebRequest&)> on_body;
};

// Serves until the process ends. Returns only if the port cannot be had.
void listen_on_loopback(const Site& site);

}  // namespace worklog::platform
