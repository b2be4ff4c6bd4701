//! Which steps explain each line of a trace log.

use std::fmt::{self, Debug, Formatter};

use spec_runtime::prelude::*;
use spec_runtime::{LogError, LogReport};

use super::context::{self, Context, Event};
use super::format::{Act, Header, Kind, Line, Record, Shown};
use super::{Body, Index, Message, Node, NodeVars, Role, Spec, Step};

/// Checks a trace log against the spec, for the cluster that its first lines bootstrap.
///
/// # Errors
///
/// If it bootstraps none, or names more than 256 nodes.
pub fn validate(log: Log<Line>) -> Result<LogReport, LogError> {
    let spec = context::cluster(&log)?;
    Ok(spec.validator(explain).run(&context::events(&spec, log)))
}

fn explain(Event { record, context }: &Event, m: &Matcher<Spec>) -> Matched {
    let Record {
        node: me,
        ref act,
        ref shown,
    } = *record;
    let shows_state = || require_same(m, &Shown::from(&vars(m, me)), shown);
    match (act, context) {
        (_, Context::Starting) => starting(m, record),
        (Act::ApplyConfChange(voters), Context::Restarting) => {
            restarting(m, record)?;
            m.require_eq(&vars(m, me).voters, voters)
        }
        (Act::ApplyConfChange(voters), _) => {
            shows_state()?;
            if !matches!(context, Context::Founding) {
                m.step(Step::NodeApplyChange { me })?;
            }
            m.require_eq(&vars(m, me).voters, voters)
        }
        (Act::InitState, _) => {
            // The library doesn't log how far the application had applied changes of membership.
            let disk = vars(m, me).disk;
            let is_change = |index: &usize| *index == 0 || disk.log[index - 1].change.is_some();
            m.step(Step::NodeRestart {
                me,
                members_at: m.choose((0..=disk.commit).filter(is_change))?,
            })?;
            restarting(m, record)
        }
        (Act::BecomeFollower, Context::Restarted) => shows_state(),
        (Act::BecomeFollower, Context::Handling(cause)) => {
            // This comes before the message is acted on, and the spec's step has done that too.
            let ((_, before), now) = (&**cause, vars(m, me));
            let vote = before.vote.filter(|_| before.term == now.term);
            require_same(
                m,
                &Shown {
                    role: now.role,
                    term: now.term,
                    vote,
                    ..before.clone()
                },
                shown,
            )?;
            m.require_eq(now.role, Role::Follower)
        }
        (Act::BecomeFollower, _) => m.step(Step::NodeResign { me }).and_then(|()| shows_state()),
        (Act::BecomeCandidate, _) => m
            .step(Step::NodeCampaign { me })
            .and_then(|()| shows_state()),
        (Act::BecomeLeader, _) => m
            .step(Step::NodeBecomeLeader { me })
            .and_then(|()| shows_state()),
        (Act::Commit, _) => {
            m.step(Step::NodeAdvanceCommit { me })?;
            let NodeVars { commit, acked, .. } = vars(m, me);
            m.require_eq(Acknowledged(commit, acked), shown.commit)?;
            shows_state()
        }
        (Act::Ready, _) => shows_state().and_then(|()| m.step(Step::NodeReady { me })),
        (Act::Replicate, _) => shows_state().and_then(|()| m.step(Step::NodePropose { me })),
        (Act::ChangeConf(change), _) => {
            shows_state()?;
            m.step(Step::NodeProposeChange {
                me,
                change: change.clone(),
            })
        }
        (Act::Send(reply), Context::Handling(cause)) => {
            let ((request, before), now) = (&**cause, vars(m, me));
            // Only a request of the current term is answered, so nothing older may pass for that.
            let is_answered = !request.kind.is_response() && request.term == now.term;
            let queued = now.outbox.last().filter(|_| is_answered).map(Header::from);
            m.require_eq(
                Field("reply", &queued),
                Field("reply", &Some(reply.clone())),
            )?;
            // A vote is recorded only after the reply that grants it.
            let vote = before.vote.filter(|_| before.term == now.term);
            require_same(
                m,
                &Shown {
                    vote,
                    ..Shown::from(&now)
                },
                shown,
            )
        }
        (Act::Send(header), _) => {
            shows_state()?;
            send(m, me, header)?;
            m.require_eq(
                vars(m, me).outbox.last().map(Header::from).as_ref(),
                Some(header),
            )
        }
        (Act::Receive(header), _) => {
            shows_state()?;
            receive(m, me, header)?;
            let was_logged = !matches!(context, Context::NeverSent);
            m.require_eq(
                Field("its sending was logged", &true),
                Field("its sending was logged", &was_logged),
            )
        }
    }
}

fn vars(m: &Matcher<Spec>, me: Node) -> NodeVars {
    m.state().node[me].clone()
}

/// A line on the way to a node's initial state shows no more than that state has.
fn starting(m: &Matcher<Spec>, Record { node, act, shown }: &Record) -> Matched {
    let initial = Shown::from(&vars(m, *node));
    let log = if shown.log == 0 { 0 } else { initial.log };
    let term = if log == 0 {
        shown.term.min(initial.term)
    } else {
        initial.term
    };
    let voters = &shown.voters & &initial.voters;
    require_same(
        m,
        &Shown {
            term,
            commit: log,
            log,
            voters,
            ..initial.clone()
        },
        shown,
    )?;
    match act {
        Act::ApplyConfChange(voters) => m.require_eq(&(voters & &initial.voters), voters),
        _ => Ok(()),
    }
}

/// A restarting node shows its log, and either all else that it saved or, before loading it, none.
fn restarting(m: &Matcher<Spec>, Record { node, shown, .. }: &Record) -> Matched {
    let mut expected = Shown::from(&vars(m, *node));
    if shown.term == 0 {
        (expected.term, expected.vote, expected.commit) = (0, None, 0);
    }
    if shown.voters.is_empty() {
        expected.voters.clear();
    }
    require_same(m, &expected, shown)
}

fn send(m: &Matcher<Spec>, me: Node, header: &Header) -> Matched {
    let to = header.to;
    m.step(match header.kind {
        Kind::App => Step::NodeReplicate {
            me,
            to,
            after: header.index,
            count: header.entries,
        },
        Kind::Heartbeat => Step::NodeHeartbeat { me, to },
        Kind::Vote => Step::NodeRequestVote { me, to },
        Kind::VoteResp if to == me => Step::NodeRequestVote { me, to },
        Kind::AppResp if to == me => Step::NodeAcknowledgeOwnLog { me },
        _ => return m.require_eq(Field("reply", &None), Field("reply", &Some(header))),
    })
}

fn receive(m: &Matcher<Spec>, me: Node, header: &Header) -> Matched {
    let net = m.state().net;
    let from_on = |body| {
        let Header { from, to, term, .. } = *header;
        let is_alike = move |msg: &&Message| (msg.from, msg.to, msg.term) == (from, to, term);
        net.range(
            Message {
                from,
                to,
                term,
                body,
            }..,
        )
        .take_while(is_alike)
    };
    // Lost messages stay in flight for ever, so the search starts where this one would be. A term
    // has one leader, whose log only grows, so a header settles which entries follow it.
    match from_on(header.least_body()).find(|msg| Header::from(*msg) == *header) {
        Some(msg) => m.step(Step::NodeReceive {
            me,
            msg: msg.clone(),
        }),
        None => {
            let alike: Vec<_> = from_on(Body::Vote {
                last_term: 0,
                last: 0,
            })
            .map(Header::from)
            .filter(|other| other.kind == header.kind)
            .collect();
            m.require_eq(
                Field("in flight", &alike),
                Field("received", &vec![header.clone()]),
            )
        }
    }
}

/// Compares field by field, so that a rejection names the first that differs.
fn require_same(m: &Matcher<Spec>, spec: &Shown, logged: &Shown) -> Matched {
    m.require_eq(Field("role", &spec.role), Field("role", &logged.role))?;
    m.require_eq(Field("term", &spec.term), Field("term", &logged.term))?;
    m.require_eq(Field("vote", &spec.vote), Field("vote", &logged.vote))?;
    m.require_eq(Field("log", &spec.log), Field("log", &logged.log))?;
    m.require_eq(
        Field("commit", &spec.commit),
        Field("commit", &logged.commit),
    )?;
    m.require_eq(
        Field("voters", &spec.voters),
        Field("voters", &logged.voters),
    )
}

/// A value, with a name for a rejection to show.
struct Field<'a, T>(&'static str, &'a T);

impl<T: PartialEq> PartialEq for Field<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.1 == other.1
    }
}

impl<T: Debug> Debug for Field<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.0, self.1)
    }
}

/// A leader's commit index, with the reason for it.
struct Acknowledged(Index, Map<Node, Index>);

impl PartialEq<Index> for Acknowledged {
    fn eq(&self, logged: &Index) -> bool {
        self.0 == *logged
    }
}

impl Debug for Acknowledged {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "commit {} (the voters have acknowledged {:?})",
            self.0, self.1
        )
    }
}
