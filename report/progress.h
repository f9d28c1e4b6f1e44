#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <ostream>
#include <stop_token>
#include <string>
#include <thread>

namespace opfit {

// One line of a terminal that says how far a long run has come, and is wiped at the end. It is
// drawn from a thread of its own, so that its clock goes on through loading and through a long
// Loop.
class Progress {
 public:
  struct Position {
    std::size_t run = 0;
    std::size_t runs = 0;  // 0 while loading
    std::size_t piece = 0;
    std::size_t pieces = 0;
    std::size_t steps_done = 0;
    std::size_t steps = 0;  // 0 until the piece's first step is done
  };

  // Writes nothing if it is destroyed within `delay`.
  explicit Progress(std::ostream& terminal,
                    std::chrono::milliseconds delay = std::chrono::seconds(1));

  void move_to(const Position& position);

 private:
  void draw_until(const std::stop_token& stop, std::ostream& terminal,
                  std::chrono::milliseconds delay);

  std::mutex mutex_;
  Position position_;
  std::jthread thread_;  // last, so that it ends before the rest
};

// "Run 3 of 10, piece 2 of 4, 17 of 66 layers done, 12 s".
std::string progress_line(const Progress::Position& position, double seconds);

}  // namespace opfit
