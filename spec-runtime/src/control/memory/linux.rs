//! Memory as `/proc` and the control groups report it. Any of their files may be missing.
//!
//! sysinfo won't do here: it reads only the root group, and panics without `/proc`.

use std::fs;
use std::path::Path;

use super::Reading;

/// The files of one version of control groups.
struct Hierarchy {
    /// The name under which `/proc/self/cgroup` lists this hierarchy.
    controller: &'static str,
    mount: &'static str,
    limit: &'static str,
    /// The line of `memory.stat` that gives the memory in use, without the reclaimable page cache.
    used: &'static str,
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy {
        controller: "",
        mount: "sys/fs/cgroup",
        limit: "memory.max",
        used: "anon ",
    },
    Hierarchy {
        controller: "memory",
        mount: "sys/fs/cgroup/memory",
        limit: "memory.limit_in_bytes",
        used: "total_rss ",
    },
];

pub(super) fn reading() -> Reading {
    reading_under(Path::new("/"))
}

fn reading_under(root: &Path) -> Reading {
    let [machine, status, limits, groups] =
        ["meminfo", "self/status", "self/limits", "self/cgroup"]
            .map(|file| text(&root.join("proc").join(file)));
    let kibibytes = |text: &str, name: &str| number(text, name)?.checked_mul(1024);
    // These are `ulimit -v` and `ulimit -d`.
    let ulimits = [
        ("Max address space", "VmSize:"),
        ("Max data size", "VmData:"),
    ];
    let ulimits = ulimits.into_iter().filter_map(|(limit, used)| {
        Some(number(&limits, limit)?.saturating_sub(kibibytes(&status, used)?))
    });
    let groups = (HIERARCHIES.iter()).filter_map(|hierarchy| hierarchy.room(root, &groups));
    Reading {
        total: kibibytes(&machine, "MemTotal:"),
        available: kibibytes(&machine, "MemAvailable:"),
        resident: kibibytes(&status, "VmRSS:"),
        room: ulimits.chain(groups).min(),
    }
}

impl Hierarchy {
    /// The least room in the process's group and those above it. A container may be shown its
    /// group's full path while only that group is mounted, so the mount itself is always tried.
    fn room(&self, root: &Path, groups: &str) -> Option<u64> {
        let own = groups.lines().find_map(|line| {
            let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
            let is_ours = controllers.split(',').any(|name| name == self.controller);
            is_ours.then(|| path.trim_start_matches('/'))
        });
        let rooms = Path::new(own.unwrap_or(""))
            .ancestors()
            .filter_map(|group| {
                let folder = root.join(self.mount).join(group);
                let limit = number(&text(&folder.join(self.limit)), "")?;
                let used = number(&text(&folder.join("memory.stat")), self.used);
                Some(limit.saturating_sub(used.unwrap_or(0)))
            });
        rooms.min()
    }
}

fn text(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// The number after `name`, on the first line that begins with it. `max` and `unlimited` give none.
fn number(text: &str, name: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading_of(files: &[(&str, &str)]) -> Reading {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        reading_under(root.path())
    }

    #[test]
    fn without_proc_nothing_is_known() {
        assert_eq!(reading_of(&[]), Reading::default());
    }

    #[test]
    fn the_tightest_group_above_the_process_counts() {
        let reading = reading_of(&[
            ("proc/self/cgroup", "0::/user.slice/ci:1/job\n"),
            ("sys/fs/cgroup/user.slice/memory.max", "9000\n"),
            ("sys/fs/cgroup/user.slice/ci:1/memory.max", "5000\n"),
            (
                "sys/fs/cgroup/user.slice/ci:1/memory.stat",
                "anon_thp 7\nanon 1000\nfile 3000\n",
            ),
            ("sys/fs/cgroup/user.slice/ci:1/job/memory.max", "max\n"),
            ("sys/fs/cgroup/other.slice/memory.max", "10\n"),
        ]);
        assert_eq!(reading.room, Some(4000));
    }

    #[test]
    fn a_container_of_the_first_version_has_only_its_own_group_mounted() {
        let reading = reading_of(&[
            ("proc/self/cgroup", "5:cpu,cpuacct:/\n4:memory:/docker/a1\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n"),
            ("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 200\n"),
        ]);
        assert_eq!(reading.room, Some(4800));
    }

    #[test]
    fn the_soft_limit_on_address_space_counts() {
        let reading = reading_of(&[
            ("proc/meminfo", "MemTotal: 900 kB\nMemAvailable:  800 kB\n"),
            ("proc/self/status", "VmSize:\t 3 kB\nVmData:\t 2 kB\n"),
            (
                "proc/self/limits",
                "Max data size      unlimited  unlimited  bytes\n\
                 Max address space  10240      unlimited  bytes\n",
            ),
        ]);
        assert_eq!(reading.available, Some(800 * 1024));
        assert_eq!(reading.free(), 7 * 1024);
    }
}
