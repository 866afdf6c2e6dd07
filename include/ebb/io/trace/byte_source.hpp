#pragma once

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <zlib.h>

#include <array>
#include <istream>
#include <memory>
#include <new>
#include <string_view>
#include <utility>
#include <vector>

#include "ebb/io/input_error.hpp"
#include "ebb/io/trace/limits.hpp"

namespace ebb::io {

/// Bytes that come a block at a time.
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  /// The bytes not yet consumed, valid until the next call. Empty only at the end.
  std::string_view peek() {
    if (unread_.empty()) unread_ = {block_.data(), fill(block_.data(), block_.size())};
    return unread_;
  }

  void consume(std::size_t count) { unread_.remove_prefix(count); }

 private:
  /// Writes fewer than `room` bytes only at the end.
  virtual std::size_t fill(char* block, std::size_t room) = 0;

  std::vector<char> block_ = std::vector<char>(std::size_t{1} << 16U);
  std::string_view unread_;
};

class StreamSource final : public ByteSource {
 public:
  explicit StreamSource(std::istream& stream) : stream_{stream} {}

 private:
  std::size_t fill(char* block, std::size_t room) override {
    stream_.read(block, static_cast<std::streamsize>(room));
    if (stream_.bad()) throw InputError{"cannot be read"};
    return static_cast<std::size_t>(stream_.gcount());
  }

  std::istream& stream_;
};

class GzipSource final : public ByteSource {
 public:
  explicit GzipSource(std::unique_ptr<ByteSource> packed) : packed_{std::move(packed)} {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc{};
  }
  ~GzipSource() override { inflateEnd(&stream_); }

 private:
  std::size_t fill(char* block, std::size_t room) override {
    stream_.next_out = reinterpret_cast<Bytef*>(block);
    stream_.avail_out = static_cast<uInt>(room);
    while (stream_.avail_out > 0 && (!between_members_ || !packed_->peek().empty())) inflate_some();
    const std::size_t written = room - stream_.avail_out;
    bytes_out_ += written;
    if (bytes_out_ > limits::expansion_free_bytes + limits::expansion * bytes_in_) {
      throw InputError{fmt::format("expands more than {} times, which is the limit for gzip input",
                                   limits::expansion)};
    }
    return written;
  }

  void inflate_some() {
    const std::string_view input = packed_->peek();
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
    stream_.avail_in = static_cast<uInt>(input.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw InputError{"the gzip data is cut short"};
    if (status != Z_OK && status != Z_STREAM_END) throw InputError{"the gzip data is damaged"};
    packed_->consume(input.size() - stream_.avail_in);
    bytes_in_ += input.size() - stream_.avail_in;
    // `gzip >> file` appends a member.
    between_members_ = status == Z_STREAM_END;
    if (between_members_) inflateReset(&stream_);
  }

  std::unique_ptr<ByteSource> packed_;
  z_stream stream_{};
  bool between_members_ = false;
  std::uint64_t bytes_in_ = 0;
  std::uint64_t bytes_out_ = 0;
};

class Utf8Source final : public ByteSource {
 public:
  Utf8Source(std::unique_ptr<ByteSource> encoded, const char* encoding)
      : encoded_{std::move(encoded)},
        from_{ucnv_open(encoding, &status_)},
        to_{ucnv_open("UTF-8", &status_)} {}

 private:
  std::size_t fill(char* block, std::size_t room) override {
    char* out = block;
    while (!flushed_ && out != block + room) {
      const std::string_view input = encoded_->peek();
      const char* in = input.data();
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, block + room, &in, in + input.size(),
                     pivot_.data(), &pivot_read_, &pivot_write_, pivot_.data() + pivot_.size(), 0,
                     static_cast<UBool>(input.empty()), &status_);
      encoded_->consume(static_cast<std::size_t>(in - input.data()));
      const UErrorCode status = std::exchange(status_, U_ZERO_ERROR);
      if (status == U_BUFFER_OVERFLOW_ERROR) break;
      if (U_FAILURE(status) != 0) throw InputError{"the text's encoding cannot be read"};
      flushed_ = input.empty();
    }
    return static_cast<std::size_t>(out - block);
  }

  std::unique_ptr<ByteSource> encoded_;
  UErrorCode status_ = U_ZERO_ERROR;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_write_ = pivot_.data();
  bool flushed_ = false;
};

/// The text of `stream` as UTF-8: unpacked if it is gzip, and decoded as its byte-order mark says.
[[nodiscard]] inline std::unique_ptr<ByteSource> open_text(std::istream& stream) {
  std::unique_ptr<ByteSource> source = std::make_unique<StreamSource>(stream);
  if (source->peek().starts_with("\x1f\x8b"))
    source = std::make_unique<GzipSource>(std::move(source));

  const std::string_view start = source->peek();
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark = 0;
  const char* encoding = ucnv_detectUnicodeSignature(
      start.data(), static_cast<std::int32_t>(start.size()), &mark, &status);
  source->consume(static_cast<std::size_t>(mark));
  if (encoding == nullptr || encoding == std::string_view{"UTF-8"}) return source;
  return std::make_unique<Utf8Source>(std::move(source), encoding);
}

}  // namespace ebb::io
