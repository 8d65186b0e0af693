// The characters that a StoreQueue has claimed, and what it has yet to write for each. It has no lock, clock or store.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fray/store/store_queue.hpp>

namespace fray {

class Holdings {
 public:
  struct Batch {
    std::vector<Store::Write> writes;
    std::vector<SharedStore::Handover> handovers;
  };

  /// Both return the new holder's number. The first is for a character just claimed from the store, and the second
  /// for one that is unsaved(), and so still ours.
  std::uint64_t hold(const std::string& id, std::uint64_t epoch);
  std::uint64_t hold_again(const std::string& id);
  /// Does nothing if the holder is not the present one; 0 stands for whichever is.
  void let_go(const std::string& id, std::uint64_t holder);
  /// Lets it go, and returns a number for fate().
  std::uint64_t release(const std::string& id, const Claim& claim);

  /// Takes their bytes. Returns its number, or 0 if there are none.
  std::uint64_t save(std::span<Save> characters);
  /// As save(), and lets them go.
  std::uint64_t hand_over(std::span<Save> characters, ShardId to, std::string letter);
  StoreQueue::Fate fate(std::uint64_t save) const;
  /// The newest save that waits, or null.
  const std::string* unsaved(const std::string& id) const;
  std::size_t unsaved_count() const { return unsaved_.size(); }
  std::uint64_t saved_count() const { return saved_count_; }

  /// Another owner may have any of them from now on.
  void lapse();
  /// Whether it is held, and must not be played.
  bool lost(const std::string& id) const;
  std::vector<std::string> take_lost();

  /// Whether it is in a handover that waits, or may be in a batch that has to be repeated. If so it cannot be held.
  bool unsettled(const std::string& id) const;

  bool has_work() const { return !unsaved_.empty() || !unheld_.empty() || !batch_.handovers.empty(); }
  /// All that waits, as one write. Nothing may be held while the store has it. One with handovers is given again,
  /// unchanged, until the store has answered it.
  const Batch& begin_write();
  /// With the store's answer. It is not called if the store failed.
  void end_write(const std::vector<std::string>& stale);

 private:
  struct Entry {
    std::uint64_t epoch = 0;
    /// 0 once it has been let go.
    std::uint64_t holder = 0;
    std::string bytes;
    /// The numbers of the saves that `bytes` stands for, rising; empty if none waits.
    std::vector<std::uint64_t> saves;
    /// Nothing more of it may be written.
    bool spoiled = false;
    bool lapsed = false;
    bool leaving = false;
  };

  bool holds(const std::string& id, const Claim& claim) const;
  void refuse_release(const std::string& id);
  void spoil(const std::string& id);
  void spread_refusals();

  std::unordered_map<std::string, Entry> entries_;
  /// Those with a save that waits, and those with no holder.
  std::unordered_set<std::string> unsaved_;
  std::unordered_set<std::string> unheld_;
  /// The holders that take_lost() has yet to report.
  std::unordered_map<std::string, std::uint64_t> lost_;
  /// Those that wait, by the number of their save.
  std::map<std::uint64_t, SharedStore::Handover> handovers_;
  /// The numbers of the releases that wait.
  std::unordered_map<std::string, std::uint64_t> releases_;
  Batch batch_;

  std::uint64_t last_holder_ = 0;
  std::uint64_t last_serial_ = 0;
  std::uint64_t last_save_ = 0;
  /// Saves up to the first are in the write under way, and up to the second are written or refused.
  std::uint64_t writing_ = 0;
  std::uint64_t settled_ = 0;
  std::set<std::uint64_t> refused_;
  std::uint64_t saved_count_ = 0;
};

}  // namespace fray
