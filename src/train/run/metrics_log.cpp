#include "train/run/metrics_log.h"

#include <boost/crc.hpp>
#include <chrono>

#include "util/io/protobuf.h"

namespace hunch {
namespace {

// The numbers of the fields in TensorFlow's event.proto and summary.proto.
enum EventField : uint8_t { WallTime = 1, EventStep = 2, FileVersion = 3, EventSummary = 5 };
enum SummaryField : uint8_t { SummaryValue = 1, ValueTag = 1, SimpleValue = 2 };

template <class T>
std::string bytes_of_number(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// A TFRecord: the length and the data, each with its masked CRC-32C.
std::string event_record(const ProtoWriter& event) {
  std::string record;
  for (const std::string& part : {bytes_of_number<uint64_t>(event.text().size()), event.text()}) {
    boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
    crc.process_bytes(part.data(), part.size());
    record +=
        part + bytes_of_number<uint32_t>(std::rotr<uint32_t>(crc.checksum(), 15) + 0xA282EAD8);
  }
  return record;
}

std::string scalars_event(const Json& line, double wall_time) {
  ProtoWriter summary;
  const auto add = [&](const std::string& group, const Json& figures) {
    for (const auto& [key, value] : figures.items()) {
      if (!value.is_number() || key == "step") continue;
      summary.message(SummaryValue,
                      ProtoWriter().bytes(ValueTag, group + key).real(SimpleValue, value));
    }
  };
  add("train/", line);
  add("validation/", line.value("validation", Json::object()));
  return event_record(ProtoWriter()
                          .wide_real(WallTime, wall_time)
                          .integer(EventStep, line.at("step"))
                          .message(EventSummary, summary));
}

double seconds_since_1970() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace

MetricsLog::MetricsLog(const RunFiles& files, uint64_t bytes)
    : lines_(files.metrics(), File::Mode::Append), events_(files.events(), File::Mode::Replace) {
  lines_.truncate(std::min(lines_.size(), bytes));
  const std::string text = read_file(files.metrics());
  std::vector<Json> earlier;
  for (const std::string_view line : split_at(text, '\n')) {
    // A line that someone has spoilt is no reason to stop the run.
    Json json = Json::parse(line, nullptr, false);
    if (json.is_object() && json["step"].is_number() && json["seconds"].is_number())
      earlier.push_back(std::move(json));
  }
  // They are dated as if the run had never paused.
  const double start =
      seconds_since_1970() - (earlier.empty() ? 0 : earlier.back()["seconds"].get<double>());
  std::string events =
      event_record(ProtoWriter().wide_real(WallTime, start).bytes(FileVersion, "brain.Event:2"));
  for (const Json& line : earlier)
    events += scalars_event(line, start + line["seconds"].get<double>());
  events_.write(events);
}

void MetricsLog::add(const Json& line) {
  lines_.write(to_text(line) + '\n');
  events_.write(scalars_event(line, seconds_since_1970()));
}

uint64_t MetricsLog::sync() {
  lines_.sync();
  return lines_.size();
}

}  // namespace hunch
