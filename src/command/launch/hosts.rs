//! Decides whether a job is meant for this machine alone. No name is resolved: in a container that can hang.

use std::collections::BTreeSet;
use std::net::{IpAddr, UdpSocket};
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::options::Meaning;
use super::request::Request;

/// Batch systems' variables that count the nodes of an allocation, name a file of them, or count its tasks.
const NODE_COUNTS: [&str; 5] = ["SLURM_JOB_NUM_NODES", "SLURM_NNODES", "PBS_NUM_NODES", "NHOSTS", "FLUX_JOB_NNODES"];
const NODE_FILES: [&str; 5] = ["PBS_NODEFILE", "PE_HOSTFILE", "LSB_DJOB_HOSTFILE", "OAR_NODEFILE", "COBALT_NODEFILE"];
const TASK_COUNTS: [&str; 4] = ["SLURM_NTASKS", "PBS_NP", "NSLOTS", "LSB_DJOB_NUMPROC"];

pub enum Placement {
    /// On this machine, with the number of ranks that the hosts or the allocation have room for.
    Here {
        slots: Option<usize>,
    },
    OtherHost(String),
    /// In a batch allocation of several nodes, as this variable shows.
    Allocation(&'static str),
}

#[derive(Debug, PartialEq)]
struct Host {
    name: String,
    slots: usize,
}

pub fn placement(request: &Request) -> Result<Placement> {
    let mut hosts = Vec::new();
    for given in request.options(Meaning::Hosts) {
        hosts.extend(Host::list(&given.values[0].to_string_lossy()));
    }
    for given in request.options(Meaning::HostFile) {
        hosts.extend(read_hosts(Path::new(&given.values[0]))?);
    }
    if hosts.is_empty() {
        return Ok(allocation());
    }
    place(&hosts)
}

/// The first host that is not this machine, among those of a list and a file.
pub fn first_other(list: &str, file: Option<&Path>) -> Result<Option<String>> {
    let hosts: Vec<_> = Host::list(list).chain(file.map(read_hosts).transpose()?.into_iter().flatten()).collect();
    Ok(if let Placement::OtherHost(host) = place(&hosts)? { Some(host) } else { None })
}

fn place(hosts: &[Host]) -> Result<Placement> {
    let this_machine = nix::unistd::gethostname()?.to_string_lossy().to_ascii_lowercase();
    Ok(match hosts.iter().find(|host| !host.is(&this_machine)) {
        Some(other) => Placement::OtherHost(other.name.clone()),
        None => Placement::Here { slots: hosts.iter().map(|host| host.slots).reduce(usize::saturating_add) },
    })
}

fn allocation() -> Placement {
    let count = |variable: &str| env::var(variable).ok()?.trim().parse::<usize>().ok();
    let listed = |variable: &str| {
        let hosts = read_hosts(Path::new(&env::var_os(variable)?)).ok()?;
        Some(hosts.into_iter().map(|host| host.name).collect::<BTreeSet<_>>().len())
    };
    let counted = NODE_COUNTS.into_iter().find(|variable| count(variable) > Some(1));
    match counted.or_else(|| NODE_FILES.into_iter().find(|variable| listed(variable) > Some(1))) {
        Some(sign) => Placement::Allocation(sign),
        None => Placement::Here { slots: TASK_COUNTS.into_iter().find_map(count) },
    }
}

fn read_hosts(file: &Path) -> Result<Vec<Host>> {
    let bytes = fs::read(file).with_context(|| format!("cannot read the host file {}", file.display()))?;
    let hosts: Vec<_> = String::from_utf8_lossy(&bytes).lines().filter_map(Host::parse).collect();
    ensure!(!hosts.is_empty(), "the host file {} names no host", file.display());
    Ok(hosts)
}

impl Host {
    fn list(text: &str) -> impl Iterator<Item = Self> {
        text.split(',').filter_map(Self::parse)
    }

    /// Reads `NAME`, `NAME:SLOTS` or `NAME slots=SLOTS`, up to a `#`.
    fn parse(entry: &str) -> Option<Self> {
        let entry = entry.split('#').next()?.to_ascii_lowercase();
        let mut words = entry.split_whitespace();
        let first = words.next()?;
        let (name, slots) = match first.split_once(':') {
            Some((name, slots)) if first.parse::<IpAddr>().is_err() => (name, Some(slots)),
            _ => (first, words.find_map(|word| word.strip_prefix("slots="))),
        };
        Some(Self { name: name.into(), slots: slots.and_then(|slots| slots.parse().ok()).unwrap_or(1) })
    }

    fn is(&self, this_machine: &str) -> bool {
        if let Ok(address) = self.name.parse::<IpAddr>() {
            // Only this machine's own addresses can be bound. Nothing is sent.
            return address.is_loopback() || UdpSocket::bind((address, 0)).is_ok();
        }
        let shortens = |long: &str, short: &str| long.split('.').next() == Some(short);
        let name = self.name.as_str();
        name == this_machine
            || shortens(name, "localhost")
            || shortens(name, this_machine)
            || shortens(this_machine, name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_families_entries() {
        for (entry, name, slots) in [("Node1:4\r", "node1", 4), (" a  Slots=3 # b:2", "a", 3), ("::1", "::1", 1)] {
            assert_eq!(Host::parse(entry), Some(Host { name: name.into(), slots }));
        }
        assert_eq!(Host::parse("  # nothing"), None);
    }

    #[test]
    fn knows_this_machine_by_its_short_and_long_names() {
        let is = |name, this_machine| Host::parse(name).is_some_and(|host| host.is(this_machine));
        assert!(is("n1", "n1.site") && is("N1.site", "n1") && is("localhost", "n1") && is("127.0.1.1", "n1"));
        assert!(!is("n1.other", "n1.site") && !is("n10", "n1"));
    }
}
