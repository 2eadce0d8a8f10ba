#include "convert/pickle.h"

#include <unordered_map>

#include "util/io/bytes.h"
#include "util/text.h"

namespace hunch {
namespace {

/// A checkpoint takes about a hundred for each tensor.
constexpr size_t kMostOperations = 4'000'000;

using Object = PickledObject;
using Kind = PickledObject::Kind;

/// The stack machine of protocols 2 to 5. The cases bear the names of Python's pickletools.
class Machine {
 public:
  Machine(std::string_view bytes, const std::function<bool(std::string_view)>& allowed,
          std::deque<Object>& objects)
      : in_(bytes), allowed_(allowed), objects_(objects) {}

  const Object* run() {
    for (size_t count = 0; count < kMostOperations; ++count) {
      const auto code = in_.number<uint8_t>();
      if (code == '.') return pop();
      if (!read_value(code) && !combine(code) && !manage(code))
        fail("its pickle has the unknown operation 0x{:02x}", code);
    }
    fail("its pickle is over the limit of {} operations", with_commas(kMostOperations));
  }

 private:
  bool read_value(uint8_t code) {
    switch (code) {
      case 'N': push({}); break;                                       // NONE
      case 0x88: push({Kind::Integer, 1}); break;                      // NEWTRUE
      case 0x89: push({Kind::Integer, 0}); break;                      // NEWFALSE
      case 'K': push({Kind::Integer, in_.number<uint8_t>()}); break;   // BININT1
      case 'M': push({Kind::Integer, in_.number<uint16_t>()}); break;  // BININT2
      case 'J': push({Kind::Integer, in_.number<int32_t>()}); break;   // BININT
      case 0x8a: skip(in_.number<uint8_t>()); break;                   // LONG1
      case 'G': skip(8); break;                                        // BINFLOAT
      case 0x8c:                                                       // SHORT_BINUNICODE
      case 'U':                                                        // SHORT_BINSTRING
      case 'C': push_text(in_.number<uint8_t>()); break;               // SHORT_BINBYTES
      case 'X':                                                        // BINUNICODE
      case 'T':                                                        // BINSTRING
      case 'B': push_text(in_.number<uint32_t>()); break;              // BINBYTES
      case ')':                                                        // EMPTY_TUPLE
      case 0x8f:                                                       // EMPTY_SET
      case ']': push({Kind::List}); break;                             // EMPTY_LIST
      case '}': push({Kind::Dict}); break;                             // EMPTY_DICT
      case 'c': {                                                      // GLOBAL
        const std::string_view module = in_.line();
        push_global(module, in_.line());
        break;
      }
      default: return false;
    }
    return true;
  }

  bool combine(uint8_t code) {
    switch (code) {
      case 0x85:                                                                     // TUPLE1
      case 0x86:                                                                     // TUPLE2
      case 0x87: push({.kind = Kind::List, .items = pop_last(code - 0x84)}); break;  // TUPLE3
      case 0x91:                                                                     // FROZENSET
      case 't': push({.kind = Kind::List, .items = pop_marked()}); break;            // TUPLE
      case 'a': extend(pop_last(1)); break;                                          // APPEND
      case 's': extend(pop_last(2)); break;                                          // SETITEM
      case 'e':                                                                      // APPENDS
      case 0x90:                                                                     // ADDITEMS
      case 'u': extend(pop_marked()); break;                                         // SETITEMS
      case 'Q': push({.kind = Kind::Persistent, .arguments = pop()}); break;         // BINPERSID
      case 0x93: {                                                                   // STACK_GLOBAL
        const auto names = pop_last(2);
        push_global(names[0]->text, names[1]->text);
        break;
      }
      case 0x81:   // NEWOBJ
      case 'R': {  // REDUCE
        const auto call = pop_last(2);
        if (call[0]->kind != Kind::Global) fail("it is damaged: its pickle calls a value");
        push({.kind = Kind::Call, .text = call[0]->text, .arguments = call[1]});
        break;
      }
      default: return false;
    }
    return true;
  }

  bool manage(uint8_t code) {
    switch (code) {
      case 0x80: in_.take(1); break;                      // PROTO
      case 0x95: in_.take(8); break;                      // FRAME
      case '(': marks_.push_back(stack_.size()); break;   // MARK
      case 'b':                                           // BUILD
      case '0': pop(); break;                             // POP
      case '1': pop_marked(); break;                      // POP_MARK
      case 'q': remember(in_.number<uint8_t>()); break;   // BINPUT
      case 'r': remember(in_.number<uint32_t>()); break;  // LONG_BINPUT
      case 0x94: remember(memo_.size()); break;           // MEMOIZE
      case 'h': recall(in_.number<uint8_t>()); break;     // BINGET
      case 'j': recall(in_.number<uint32_t>()); break;    // LONG_BINGET
      default: return false;
    }
    return true;
  }

  void push(Object object) { stack_.push_back(&objects_.emplace_back(std::move(object))); }
  void push_text(size_t size) { push({.kind = Kind::Text, .text = std::string(in_.take(size))}); }

  void skip(size_t size) {
    in_.take(size);
    push({});
  }

  void push_global(std::string_view module, std::string_view name) {
    const std::string full = fmt::format("{}.{}", module, name);
    if (!allowed_(full)) {
      fail("it holds the Python object {}, which is not plain data; save the state_dict alone",
           quote(full));
    }
    push({.kind = Kind::Global, .text = full});
  }

  std::vector<Object*> pop_last(size_t count) {
    if (count > stack_.size()) fail("it is damaged: its pickle takes more than it gave");
    std::vector<Object*> items(stack_.end() - static_cast<ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  Object* pop() { return pop_last(1)[0]; }
  Object* top() { return stack_.emplace_back(pop()); }

  std::vector<Object*> pop_marked() {
    if (marks_.empty()) fail("it is damaged: its pickle lacks a mark");
    const size_t mark = marks_.back();
    marks_.pop_back();
    return pop_last(stack_.size() - mark);
  }

  void extend(const std::vector<Object*>& items) {
    std::vector<Object*>& target = top()->items;
    target.insert(target.end(), items.begin(), items.end());
  }

  void remember(size_t key) { memo_[key] = top(); }

  void recall(size_t key) {
    if (!memo_.contains(key)) fail("it is damaged: its pickle refers to nothing");
    stack_.push_back(memo_[key]);
  }

  ByteCursor in_;
  const std::function<bool(std::string_view)>& allowed_;
  std::deque<Object>& objects_;
  std::vector<Object*> stack_;
  std::vector<size_t> marks_;
  std::unordered_map<size_t, Object*> memo_;
};

}  // namespace

Pickle::Pickle(std::string_view bytes, const std::function<bool(std::string_view)>& allowed)
    : root_(Machine(bytes, allowed, objects_).run()) {}

}  // namespace hunch
