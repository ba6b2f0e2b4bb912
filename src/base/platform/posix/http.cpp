#include "src/base/platform/http.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>

#include "src/base/platform/system.hpp"
#include "src/base/support/error.hpp"

namespace worklog::platform {
namespace {

// Numbers from libcurl's ABI, which never changes them. Using them spares the build its headers.
enum CurlCode : int {
  kOk = 0,
  kWriteError = 23,
  kTimedOut = 28,
  kNoSignal = 99,
  kTimeoutMs = 155,
  kProtocols = 181,
  kQuickExit = 322,
  kWriteData = 10001,
  kUrl = 10002,
  kPostFields = 10015,
  kHeaders = 10023,
  kCaFile = 10065,
  kWriteFunction = 20011,
  kResponseCode = 0x200002,
};
constexpr long kHttpAndHttps = 3;

// Loaded on first use: linking it would add several milliseconds to every start, hooks included.
void* open_curl() {
  for (const char* name : {"libcurl.so.4", "libcurl-gnutls.so.4", "/usr/lib/libcurl.4.dylib"}) {
    if (void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL)) return library;
  }
  throw Error("libcurl is not installed (on Debian and Ubuntu, install the package curl)");
}

template <class Signature>
Signature* curl_function(const char* name) {
  static void* const library = open_curl();
  void* function = dlsym(library, name);
  if (function == nullptr) throw Error("libcurl has no {}", name);
  return reinterpret_cast<Signature*>(function);
}

std::size_t collect(const char* bytes, std::size_t /*size*/, std::size_t count, void* destination) {
  auto& body = *static_cast<std::string*>(destination);
  const std::size_t taken = std::min(count, kLargestResponse - body.size());
  body.append(bytes, taken);
  return taken;  // Taking less than was offered ends the transfer.
}

}  // namespace

HttpResponse http_exchange(const std::string& url, const std::vector<std::string>& headers,
                           const std::string& body, Millis patience) {
  const Millis deadline = steady_now() + patience;
  // A handle is kept so that its connection is reused, but one that was left behind may still be busy.
  static std::atomic<void*> idle;
  void* curl = idle.exchange(nullptr);
  if (curl == nullptr) curl = curl_function<void*()>("curl_easy_init")();
  if (curl == nullptr) throw Error("libcurl could not start");
  auto* const set = curl_function<int(void*, int, ...)>("curl_easy_setopt");
  auto* const append = curl_function<void*(void*, const char*)>("curl_slist_append");

  void* header_list = append(nullptr, "Expect:");
  for (const std::string& header : headers) header_list = append(header_list, header.c_str());
  HttpResponse response;
  set(curl, kUrl, url.c_str());
  set(curl, kProtocols, kHttpAndHttps);
  set(curl, kHeaders, header_list);
  set(curl, kPostFields, body.c_str());
  set(curl, kWriteFunction, collect);
  set(curl, kWriteData, &response.body);
  set(curl, kNoSignal, 1L);
  set(curl, kQuickExit, 1L);  // Do not wait past the deadline for a name look-up.
  set(curl, kTimeoutMs, static_cast<long>(std::max<Millis>(deadline - steady_now(), 1)));
  const std::string authorities = environment("SSL_CERT_FILE");
  if (!authorities.empty()) set(curl, kCaFile, authorities.c_str());

  const int outcome = curl_function<int(void*)>("curl_easy_perform")(curl);
  curl_function<void(void*)>("curl_slist_free_all")(header_list);
  long status = 0;
  curl_function<int(void*, int, ...)>("curl_easy_getinfo")(curl, kResponseCode, &status);
  curl_function<void(void*)>("curl_easy_cleanup")(idle.exchange(curl));
  if (outcome == kTimedOut) throw Error("it timed out");
  if (outcome != kOk && outcome != kWriteError) {
    throw Error("{}", curl_function<const char*(int)>("curl_easy_strerror")(outcome));
  }
  response.status = static_cast<int>(status);
  return response;
}

}  // namespace worklog::platform
