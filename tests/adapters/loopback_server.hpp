#pragma once

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "adapters/support.hpp"
#include "ebb/io/ascii.hpp"

namespace ebb::test {

struct FormRequest {
  std::string head{};
  std::map<std::string, std::string> form{};
};

struct HttpReply {
  /// No reply: the connection is closed at once, or held until the client gives up.
  static constexpr int hang_up = -1;
  static constexpr int stall = -2;

  int status = 200;
  std::string body{};
};

/// A port on 127.0.0.1 that is ours, and refuses connections until it is listened on.
class LoopbackPort {
 public:
  LoopbackPort() : socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* general = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(get(), general, size) != 0 || getsockname(get(), general, &size) != 0) {
      adapters::throw_system_error("bind");
    }
    url_ = fmt::format("http://127.0.0.1:{}/", ntohs(address.sin_port));
  }

  [[nodiscard]] int get() const { return socket_.get(); }
  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  Variable no_proxy_{"no_proxy", "127.0.0.1"};
  adapters::Descriptor socket_;
  std::string url_;
};

/// Answers posted forms, and can fail in the ways that a network does.
class LoopbackServer {
 public:
  using Handler = std::function<HttpReply(FormRequest&)>;

  explicit LoopbackServer(Handler handler) : handler_{std::move(handler)} {
    listen(port_.get(), 8);
    thread_ = std::thread{[this] {
      while (const adapters::Descriptor client{accept(port_.get(), nullptr, nullptr)}) {
        serve(client.get());
      }
    }};
  }
  explicit LoopbackServer(const HttpReply& reply)
      : LoopbackServer{Handler{[reply](FormRequest&) { return reply; }}} {}
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer() {
    shutdown(port_.get(), SHUT_RDWR);
    thread_.join();
  }

  [[nodiscard]] const std::string& url() const { return port_.url(); }
  [[nodiscard]] std::vector<FormRequest> requests() {
    const std::scoped_lock lock{mutex_};
    return requests_;
  }

 private:
  static bool receive(int client, std::string& text) {
    std::array<char, 4096> chunk{};
    const ssize_t count = recv(client, chunk.data(), chunk.size(), 0);
    if (count > 0) text.append(chunk.data(), static_cast<std::size_t>(count));
    return count > 0;
  }

  static std::string unescaped(std::string_view escaped) {
    std::string spaced{escaped};
    std::ranges::replace(spaced, '+', ' ');
    std::string_view text = spaced;
    std::string plain{io::ascii::take_until(text, '%')};
    while (!text.empty()) {
      const std::string part{io::ascii::take_until(text, '%')};
      plain += static_cast<char>(std::stoi(part.substr(0, 2), nullptr, 16)) + part.substr(2);
    }
    return plain;
  }

  void serve(int client) {
    std::string text;
    while (text.find("\r\n\r\n") == std::string::npos) {
      if (!receive(client, text)) return;
    }
    FormRequest request{text.substr(0, text.find("\r\n\r\n") + 4)};
    const std::string_view length = "Content-Length: ";
    const std::size_t size = std::stoul(text.substr(text.find(length) + length.size()));
    while (text.size() < request.head.size() + size) {
      if (!receive(client, text)) return;
    }
    for (auto rest = std::string_view{text}.substr(request.head.size()); !rest.empty();) {
      std::string_view value = io::ascii::take_until(rest, '&');
      const std::string name = unescaped(io::ascii::take_until(value, '='));
      request.form[name] = unescaped(value);
    }
    const HttpReply reply = answer(std::move(request));
    if (reply.status == HttpReply::stall) receive(client, text);
    if (reply.status < 0) return;
    text = fmt::format("HTTP/1.1 {} -\r\nContent-Length: {}\r\n\r\n{}", reply.status,
                       reply.body.size(), reply.body);
    send(client, text.data(), text.size(), MSG_NOSIGNAL);
  }

  HttpReply answer(FormRequest request) {
    const std::scoped_lock lock{mutex_};
    requests_.push_back(request);
    return handler_(request);
  }

  LoopbackPort port_;
  Handler handler_;
  std::mutex mutex_;
  std::vector<FormRequest> requests_;
  std::thread thread_;
};

}  // namespace ebb::test
