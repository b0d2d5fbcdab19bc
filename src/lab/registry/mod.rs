//! Looking up algorithms and families by name.

mod catalogue;

use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};

use crate::approximate::{ApproximateMatcher, ApproximateSetMatcher};
use crate::lab::competitor::{Entry, Origin};
use crate::lab::family::{self, Case, Family};
use crate::lab::names::{self, stem};
use crate::lab::searcher::{Searchers, SetWithErrors, WithErrors};
use crate::lab::sorting::sort_by;
use crate::lab::task::Input;
use crate::matcher::{
    Algorithm, AllAtOnce, EachPattern, Matcher, SetMatcher, TextIndex, ThroughIndex,
};

/// The algorithms and families that the commands know by name.
///
/// ```no_run
/// # use needlework::algorithms::Kmp as MyMatcher;
/// fn main() -> std::process::ExitCode {
///     needlework::cli::main(needlework::Registry::builtin().matcher(MyMatcher))
/// }
/// ```
///
/// An algorithm or family that you add under a built-in name replaces the built-in one, so a name that
/// a later release adds cannot break your code. Adding one of your own names twice panics.
#[derive(Clone, Default)]
pub struct Registry {
    entries: Vec<Entry>,
    own_families: Vec<Arc<dyn Family>>,
    /// The names of the built-in algorithms that have been replaced.
    replaced: Vec<String>,
}

impl Registry {
    /// Adds a matcher that is generic over [`Symbol`](crate::Symbol).
    pub fn matcher<M>(self, matcher: M) -> Self
    where
        M: Algorithm + Clone + Send + Sync + 'static,
        M: Matcher<u8> + Matcher<u16> + Matcher<u32> + Matcher<u64>,
    {
        self.algorithm(matcher, |own| Searchers::on_every_width(EachPattern(own)))
    }

    /// Adds a matcher that works on bytes only.
    pub fn byte_matcher<M>(self, matcher: M) -> Self
    where
        M: Algorithm + Clone + Send + Sync + 'static + Matcher<u8>,
    {
        self.algorithm(matcher, |own| Searchers::on_bytes(EachPattern(own)))
    }

    /// Adds a text index that is generic over [`Symbol`](crate::Symbol).
    pub fn index<I>(self, index: I) -> Self
    where
        I: Algorithm + Clone + Send + Sync + 'static,
        I: TextIndex<u8> + TextIndex<u16> + TextIndex<u32> + TextIndex<u64>,
    {
        self.algorithm(index, |own| Searchers::on_every_width(ThroughIndex(own)))
    }

    /// Adds a text index that works on bytes only.
    pub fn byte_index<I>(self, index: I) -> Self
    where
        I: Algorithm + Clone + Send + Sync + 'static + TextIndex<u8>,
    {
        self.algorithm(index, |own| Searchers::on_bytes(ThroughIndex(own)))
    }

    /// Adds a set matcher that is generic over [`Symbol`](crate::Symbol).
    pub fn set_matcher<A>(self, matcher: A) -> Self
    where
        A: Algorithm + Clone + Send + Sync + 'static,
        A: SetMatcher<u8> + SetMatcher<u16> + SetMatcher<u32> + SetMatcher<u64>,
    {
        self.algorithm(matcher, |own| Searchers::on_every_width(AllAtOnce(own)))
    }

    /// Adds a set matcher that works on bytes only.
    pub fn byte_set_matcher<A>(self, matcher: A) -> Self
    where
        A: Algorithm + Clone + Send + Sync + 'static + SetMatcher<u8>,
    {
        self.algorithm(matcher, |own| Searchers::on_bytes(AllAtOnce(own)))
    }

    /// Adds a matcher that allows errors, and is generic over [`Symbol`](crate::Symbol).
    pub fn approximate_matcher<M>(self, matcher: M) -> Self
    where
        M: Algorithm + Clone + Send + Sync + 'static,
        M: ApproximateMatcher<u8>
            + ApproximateMatcher<u16>
            + ApproximateMatcher<u32>
            + ApproximateMatcher<u64>,
    {
        self.algorithm(matcher, |own| Searchers::on_every_width(WithErrors(own)))
    }

    /// Adds a matcher that allows errors, and works on bytes only.
    pub fn byte_approximate_matcher<M>(self, matcher: M) -> Self
    where
        M: Algorithm + Clone + Send + Sync + 'static + ApproximateMatcher<u8>,
    {
        self.algorithm(matcher, |own| Searchers::on_bytes(WithErrors(own)))
    }

    /// Adds a set matcher that allows errors, and is generic over [`Symbol`](crate::Symbol).
    pub fn approximate_set_matcher<M>(self, matcher: M) -> Self
    where
        M: Algorithm + Clone + Send + Sync + 'static,
        M: ApproximateSetMatcher<u8>
            + ApproximateSetMatcher<u16>
            + ApproximateSetMatcher<u32>
            + ApproximateSetMatcher<u64>,
    {
        self.algorithm(matcher, |own| Searchers::on_every_width(SetWithErrors(own)))
    }

    /// Adds a set matcher that allows errors, and works on bytes only.
    pub fn byte_approximate_set_matcher<M>(self, matcher: M) -> Self
    where
        M: Algorithm + Clone + Send + Sync + 'static + ApproximateSetMatcher<u8>,
    {
        self.algorithm(matcher, |own| Searchers::on_bytes(SetWithErrors(own)))
    }

    /// Adds a family of inputs. The built-in families are in every registry.
    pub fn family(mut self, family: impl Family) -> Self {
        let name = family.name();
        let is_new = self.own_families.iter().all(|known| known.name() != name);
        assert!(is_new, "two families are named `{name}`");
        self.own_families.push(Arc::new(family));
        self
    }

    /// The names of all the algorithms, in the order they were added.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    fn algorithm<A>(self, algorithm: A, searchers: fn(A) -> Searchers) -> Self
    where
        A: Algorithm + Clone + Send + Sync + 'static,
    {
        let untuned = searchers(algorithm.clone());
        let tune = move |parameters: &[(&str, u64)]| {
            let mut tuned = algorithm.clone();
            for &(name, value) in parameters {
                tuned.set(name, value)?;
            }
            Ok(searchers(tuned))
        };
        self.with(Entry { tune: Arc::new(tune), ..Entry::of_searchers(A::ABOUT, untuned) })
    }

    fn with(mut self, entry: Entry) -> Self {
        self.add(entry).unwrap_or_else(|error| panic!("{error}"));
        self
    }

    pub(crate) fn add(&mut self, entry: Entry) -> anyhow::Result<()> {
        // A plugin `wfr(q=3)` takes the name `wfr` over, whose parameters would give its name too.
        let is_alike = |known: &Entry| {
            known.name == entry.name
                || known.name == stem(&entry.name) && !known.is_from_command_line()
        };
        if let Some(index) = self.entries.iter().position(is_alike) {
            let old = self.entries.remove(index);
            let is_builtin = matches!(old.origin, Origin::BuiltIn | Origin::Peer { .. });
            ensure!(is_builtin, "two algorithms are named `{}`", old.name);
            self.replaced.push(old.name);
        }
        self.entries.push(entry);
        Ok(())
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(crate) fn replaced(&self) -> &[String] {
        &self.replaced
    }

    /// Looks up `name`, or `name(parameter=value, ...)`.
    pub(crate) fn get(&self, spelling: &str) -> anyhow::Result<Entry> {
        let mut entries = self.get_all(spelling)?;
        ensure!(entries.len() == 1, "`{spelling}` is {} algorithms; give one here", entries.len());
        Ok(entries.remove(0))
    }

    /// The same, but it may be a glob, and a value may be a range or a list. Each combination is an entry.
    pub(crate) fn get_all(&self, spelling: &str) -> anyhow::Result<Vec<Entry>> {
        let named = |name: &str| self.entries.iter().find(|entry| entry.name == name);
        let matching = names::matching(spelling.trim(), &Vec::from_iter(self.names()));
        if !matching.is_empty() {
            return Ok(matching.into_iter().filter_map(named).cloned().collect());
        }
        let call = spelling.strip_suffix(')').and_then(|call| call.split_once('('));
        let (name, settings) = call.map_or((spelling, ""), |(name, rest)| (name.trim(), rest));
        let entry = named(name).ok_or_else(|| {
            let is_optional = catalogue::OPTIONAL_PEERS.split(' ').any(|peer| peer == name);
            if is_optional && !cfg!(feature = "peers") {
                anyhow!("`{name}` needs a build with `--features peers`; --only chooses other algorithms")
            } else {
                anyhow!("unknown algorithm `{spelling}`; {}", nearest(name, self.names()))
            }
        })?;
        let tuned = names::sweep(settings)
            .and_then(|sweep| sweep.iter().map(|parameters| entry.tuned(parameters)).collect());
        tuned.with_context(|| format!("`{spelling}`"))
    }

    pub(crate) fn get_family(&self, name: &str) -> anyhow::Result<&dyn Family> {
        let mut all: Vec<&dyn Family> = self.own_families.iter().map(|own| &**own).collect();
        all.extend(family::builtin().collect::<Vec<_>>());
        all.iter().copied().find(|family| family.name() == name).with_context(|| {
            format!("unknown family `{name}`; {}", nearest(name, all.iter().map(|one| one.name())))
        })
    }

    pub(crate) fn generate(&self, case: &Case) -> anyhow::Result<Box<dyn Input>> {
        case.generate(self.get_family(&case.family.name)?)
    }
}

/// Suggests the known names that are most like `unknown`.
pub(crate) fn nearest<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> String {
    let unknown: String = unknown.to_lowercase().chars().take(64).collect();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        strsim::jaro_winkler(&unknown, &name)
            + strsim::normalized_damerau_levenshtein(&unknown, &name)
    };
    let mut known: Vec<&str> = known.collect();
    sort_by(&mut known, |a, b| likeness(b).total_cmp(&likeness(a)));
    known.truncate(3);
    format!("the nearest names are {}", known.join(", "))
}
