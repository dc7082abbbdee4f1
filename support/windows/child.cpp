// A batch file's command line goes through cmd.exe before a program splits it, and that has rules of its own.
#include "support/windows/child.hpp"

#include <atomic>
#include <vector>

#include "support/files.hpp"
#include "support/process.hpp"
#include "support/windows_quoting.hpp"

namespace baker::win32 {
namespace {

std::atomic<int64_t> ticks_of_ended = 0;

struct Command {
  std::string program;
  std::string line;
};

Result<Command> command_for(std::span<const std::string> words) {
  const std::string program = system_spelling(words[0]);
  const bool is_batch_file = is_script(words[0]);
  std::string line = quoted_for_windows(program);
  for (const std::string& word : words.subspan(1)) {
    if (is_batch_file && word.find_first_of("\"%\r\n") != word.npos)
      return fail("a batch file cannot be given a quote, a percent sign or a line break, as in {}", word);
    // cmd.exe leaves only a quoted word alone.
    const bool is_plain =
        !word.empty() && word.find_first_of(is_batch_file ? " \t&|<>^()!,;=" : " \t\n\v\"") == word.npos;
    line += ' ' + (is_plain ? word : quoted_for_windows(word));
  }
  if (!is_batch_file) return Command{program, line};
  const std::string shell = text_from(::GetSystemDirectoryW) + "\\cmd.exe";
  return Command{shell, fmt::format("{} /d /v:off /s /c \"{}\"", quoted_for_windows(shell), line)};
}

Handle make_job(uint64_t memory_bytes) {
  Handle job(::CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                            JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                            (memory_bytes != 0 ? JOB_OBJECT_LIMIT_PROCESS_MEMORY : 0);
  limits.ProcessMemoryLimit = memory_bytes;
  if (!job ||
      !::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits))
    return Handle();
  return job;
}

Handle inheritable(HANDLE original) {
  const HANDLE self = ::GetCurrentProcess();
  HANDLE copy = nullptr;
  if (original != nullptr && original != INVALID_HANDLE_VALUE &&
      ::DuplicateHandle(self, original, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
    return Handle(copy);
  Handle nothing = open_existing("NUL", GENERIC_READ | GENERIC_WRITE);
  ::SetHandleInformation(nothing.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return nothing;
}

/// The handles that a new process inherits, and the job that it is in from its first moment.
class StartAttributes {
 public:
  StartAttributes(std::span<HANDLE> inherited, HANDLE& job) {
    constexpr DWORD_PTR job_list = 0x2000D;  // PROC_THREAD_ATTRIBUTE_JOB_LIST, which MinGW's headers lack.
    SIZE_T size = 0;
    ::InitializeProcThreadAttributeList(nullptr, 2, 0, &size);
    storage_.resize(size);
    ::InitializeProcThreadAttributeList(list(), 2, 0, &size);
    is_complete_ = ::UpdateProcThreadAttribute(list(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                                               inherited.size_bytes(), nullptr, nullptr) &&
                   ::UpdateProcThreadAttribute(list(), 0, job_list, static_cast<void*>(&job), sizeof job,
                                               nullptr, nullptr);
  }
  StartAttributes(const StartAttributes&) = delete;
  ~StartAttributes() { ::DeleteProcThreadAttributeList(list()); }

  bool is_complete() const { return is_complete_; }
  LPPROC_THREAD_ATTRIBUTE_LIST list() {
    return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage_.data());
  }

 private:
  std::vector<char> storage_;
  bool is_complete_ = false;
};

}  // namespace

Result<Child> Child::start(std::span<const std::string> words, const ChildSettings& settings) {
  const Result<Command> command = command_for(words);
  if (!command) return failure_of(command);
  Handle job = make_job(settings.memory_bytes);
  if (!job) return fail("{}", describe(::GetLastError()));

  const Handle streams[] = {inheritable(settings.input), inheritable(settings.output),
                            inheritable(settings.errors)};
  HANDLE inherited[] = {streams[0].get(), streams[1].get(), streams[2].get()};
  HANDLE job_handle = job.get();
  StartAttributes attributes(inherited, job_handle);
  STARTUPINFOEXW start{.StartupInfo = {.cb = sizeof start,
                                       .dwFlags = STARTF_USESTDHANDLES,
                                       .hStdInput = inherited[0],
                                       .hStdOutput = inherited[1],
                                       .hStdError = inherited[2]},
                       .lpAttributeList = attributes.list()};
  const std::wstring program = to_utf16(command->program);
  const std::wstring folder = settings.folder.empty() ? L"" : to_utf16(system_spelling(settings.folder));
  std::wstring line = to_utf16(command->line);
  PROCESS_INFORMATION started{};
  if (!attributes.is_complete() ||
      !::CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                        settings.flags | EXTENDED_STARTUPINFO_PRESENT, nullptr,
                        folder.empty() ? nullptr : folder.c_str(), &start.StartupInfo, &started))
    return fail("{}", describe(::GetLastError()));
  ::CloseHandle(started.hThread);
  return Child(std::move(job), Handle(started.hProcess));
}

DWORD Child::end() {
  ::TerminateJobObject(job_.get(), 1);
  ends_within(INFINITE);
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION used{};
  if (!std::exchange(has_ended_, true) &&
      ::QueryInformationJobObject(job_.get(), JobObjectBasicAccountingInformation, &used, sizeof used,
                                  nullptr))
    ticks_of_ended += used.TotalUserTime.QuadPart + used.TotalKernelTime.QuadPart;
  DWORD code = 1;
  ::GetExitCodeProcess(process_.get(), &code);
  return code;
}

Ticks Child::cpu_time_of_ended() { return Ticks(ticks_of_ended); }

}  // namespace baker::win32
