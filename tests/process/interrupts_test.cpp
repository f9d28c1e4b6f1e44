#include "core/base/interrupts.h"

#include <csignal>
#include <thread>

#include "process/child.h"
#include "support/scratch.h"

namespace opfit {

TEST_CASE("an interrupt on any thread waits for a step that must be whole") {
  const Scratch scratch;
  const Ending ending = run_forked({"--version"}, [&] {
    TemporaryPaths temporary;
    {
      const Uninterrupted whole;
      std::thread([] { std::raise(SIGTERM); }).join();
      temporary.add(scratch.write("temporary", ""));
      scratch.write("during", "");
    }
    scratch.write("after", "");
  });
  CHECK(ending.signal == SIGTERM);
  CHECK(scratch.list() == std::set<std::string>{"during"});
}

TEST_CASE("a signal that was ignored at the start, as under nohup, stays so") {
  const Ending ending = run_forked({"--version"}, [] {
    std::signal(SIGHUP, SIG_IGN);
    clean_up_on_interrupt();
    std::raise(SIGHUP);
  });
  CHECK(ending.code == 0);
}

}  // namespace opfit
