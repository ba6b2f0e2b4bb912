// Debian has cpp-httplib only as a shared library, which loads OpenSSL, zlib and brotli. Linking it would
// make every hook pay for them. So httplib.cpp is linked to it as a small module, which the program carries
// in itself, since `init` copies one file, and loads only to serve.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "src/base/platform/listener.hpp"
#include "src/base/support/embedded.hpp"
#include "src/base/support/error.hpp"

namespace worklog::platform {

void listen_on_loopback(const Site& site) {
  const std::string_view module = embedded::listener_module().front().bytes;
  const int file = memfd_create("worklog-listener", MFD_CLOEXEC);
  if (file < 0 || write(file, module.data(), module.size()) != std::ssize(module))
    throw Error("cannot load the web server: {}", std::strerror(errno));
  void* library = dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "worklog_listen");
  if (entry == nullptr) throw Error("cannot load the web server, which needs cpp-httplib: {}", dlerror());
  reinterpret_cast<void (*)(const Site&)>(entry)(site);
}

}  // namespace worklog::platform
