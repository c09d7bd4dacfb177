//! Every tuned number of the engine. Layouts, units and sizes of buffers stay beside their code.
//!
//! With the Cargo feature `tuning`, `ITERALIGN_PARAMS=name=value,name=value` overrides them, so that a
//! benchmark can sweep them with no new build. Each heading names what its numbers were chosen on.

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident: $kind:ty = $value:expr,)*) => {
        pub struct Params {
            $($(#[$doc])* pub $name: $kind,)*
        }

        const DEFAULTS: Params = Params { $($name: $value,)* };

        #[cfg(not(feature = "tuning"))]
        pub const P: Params = DEFAULTS;

        #[cfg(feature = "tuning")]
        pub static P: std::sync::LazyLock<Params> = std::sync::LazyLock::new(|| {
            let mut params = DEFAULTS;
            for setting in std::env::var("ITERALIGN_PARAMS").unwrap_or_default().split_terminator(',') {
                match setting.split_once('=') {
                    $(Some((stringify!($name), value)) => params.$name = value.parse().expect("a number"),)*
                    _ => panic!("ITERALIGN_PARAMS has the unknown setting {setting}"),
                }
            }
            params
        });
    };
}

params! {
    // The likelihood: chosen on the real pairs and their noisy copies.
    /// The share of edges taken to survive, before anchors say otherwise.
    hoped_survival: f32 = 0.85,
    /// No fit may trust edges more than this, since real graphs always hold a surprise.
    most_survival: f32 = 0.993,
    /// The share of a lost edge's cost that a pair pays. Some real nodes lose most of their edges, and keep their partner.
    loss_share: f32 = 0.15,
    /// The share of an edge's predictability that comes off its term.
    closure_discount: f32 = 0.75,
    /// A graph of a few nodes has room for few edges, but conserving one must still be worth this.
    least_rarity: f32 = 4.0,
    /// No edge is taken to be likelier than this by degrees alone.
    most_chance: f32 = 0.82,
    /// However many nodes are matched, this share is taken to be still open to a match.
    always_open: f32 = 0.15,
    /// How fast a node's temperature grows with noise and degree.
    clumping: f32 = 0.9,
    /// Even in clean graphs, the numbers of edges that partners have may differ with this variance.
    least_degree_variance: f32 = 0.2,

    // Exact pieces: chosen on the subgraphs that random walks induce in real graphs.
    /// The most nodes that a piece has, as a share of the whole. The other starts find larger ones.
    largest_piece: f32 = 0.8,
    /// The steps that the search for a piece may take.
    piece_work: u64 = 2_000_000_000,
    /// The failures after which the shortest runs restart.
    piece_restart: u64 = 100,
    /// What a failure adds to the weight of a node, which starts at its degree.
    piece_blame: f32 = 1.0,
    /// A host node is tried first in proportion to this power of its degree.
    piece_bias: f32 = 2.0,
    /// A larger domain seldom runs out, so it is narrowed only when a neighbour is placed.
    largest_narrowed: u32 = 128,
    /// How much later a host node is tried for differing in its triangles: over all its edges, and on each to a placed node.
    node_likeness: f32 = 6.0,
    edge_likeness: f32 = 4.0,
    /// A graph with at most this share of the other's nodes has many places to fit in by chance, though not with this S3.
    small_piece: f32 = 0.5,
    convincing_piece: f64 = 0.9,
    /// The embeddings from which confidence is counted.
    piece_samples: usize = 512,

    // Tables, directions and weights: chosen on the pairs that have them, and on generated noise.
    /// The most anchors, and the most random pairs, that a fit looks at.
    anchor_sample: usize = 4096,
    stranger_sample: usize = 32768,
    /// With fewer anchors than this to judge by, evidence is taken at the user's word.
    enough_witnesses: usize = 20,
    /// Evidence counts only once anchors bear it out by this many standard errors.
    significance: f32 = 3.0,
    /// The weight of labels, features and the prior: a constant, and a factor on the root of the node's degree.
    table_weight: f32 = 0.5,
    table_weight_per_edge: f32 = 1.4,
    /// The weight of what a node sends and receives.
    profile_weight: f32 = 1.0,
    /// Before any anchors, a share x of true pairs is taken to be as near as this power of x of random ones.
    hoped_nearness: f32 = 8.0,
    /// Before any anchors, the share of true pairs that a prior lists, and the odds for each node whose best a pair is.
    hoped_listed: f32 = 0.7,
    hoped_per_win: f32 = 8.0,
    /// Before any anchors, what each level between the weights of an arc's two copies costs.
    hoped_per_level: f32 = 0.25,
    /// Each pair of levels starts from this many edges that say nothing.
    level_pseudocount: f32 = 5.0,
    /// The rarest trigrams that stand for a text.
    text_trigrams: usize = 40,
    /// The targets that features or a label propose for a node, and the random orders in which they are looked for.
    nearest_targets: usize = 8,
    nearest_orders: u64 = 16,

    // Edge types: chosen on DBP15K, SRPRS, the airline routes and the larval brain.
    /// The weights in a role's specificity of its rarity at each end, and of its type's share of all edges.
    role_specificity: f32 = 0.8,
    role_frequency: f32 = -0.15,
    /// Each role starts from this many edges that say nothing.
    role_pseudocount: f32 = 3.0,
    /// What an edge gets whose roles do not correspond at all.
    role_floor: f32 = -4.5,
    /// The weight of two nodes having alike sets of roles.
    role_set_weight: f32 = 3.5,
    /// Types that tell less of a conserved edge than this are not used.
    least_type_information: f32 = 0.05,
    /// The count that two roles get if no anchor has both.
    unseen_roles: f32 = 0.6,
    /// The most roles in the profile of a node.
    profile_roles: usize = 12,
    /// Triangles predict an edge but not its type, so only this share of `closure_discount` applies where types matter.
    typed_closure: f32 = 0.3,
    /// An edge's type and its ends' roles repeat each other, which raises the temperature by this factor.
    typed_temperature: f32 = 1.8,

    // Evidence: chosen on unrelated graphs of many kinds, against the sparsest real pairs.
    /// The share of an edge's predictability that chance is credited with. The edges of a triangle cannot each predict the others.
    closure_credit: f32 = 0.6,
    /// What the best search among unrelated graphs falls short of the bound, for each pair.
    search_shortfall: f32 = 0.9,

    // Candidates and percolation: chosen on the real pairs and the large generated graphs, for speed at equal accuracy.
    /// The steps that all searches for candidates of a round share, the least that one gets, and more for each edge of its node.
    round_steps: usize = 2_000_000,
    least_steps: usize = 256,
    steps_per_edge: usize = 8,
    /// The candidates that unexpanded anchors confirm, when confirming all would cost too much.
    shortlist: usize = 32,
    /// A lead of this many anchors is safe, and a target that shares under this part of what the best does is no rival.
    safe_lead: f32 = 3.0,
    rival_share: f32 = 0.35,
    /// Percolation takes a leader that scores this much above every rival.
    clear_lead: f32 = 5.0,
    /// A node looks again when it has this many times the anchors of its last look.
    look_again: f32 = 1.3,
    smallest_wave: usize = 256,
    /// A pair of percolation stays if it conserves this share of the edges to be expected.
    borne_out: f32 = 0.7,

    // Mean field and sampling: chosen on the real pairs, for accuracy and calibration.
    /// A node puts this weight on its score, divided by one plus `repetition` times the root of its degree.
    mean_field_beta: f32 = 0.55,
    repetition: f32 = 0.15,
    /// The share of its old probabilities that a row keeps, which stops neighbours from oscillating.
    damping: f32 = 0.3,
    /// How much of the leader's harsh score for differing edges is forgiven when it is weighed against no partner.
    forgiveness: f32 = 0.5,
    sinkhorn_sweeps: usize = 8,
    /// The least probability that is passed on to neighbours, the least change that wakes them, and the least that is kept at all.
    least_message: f32 = 0.1,
    least_change: f32 = 0.02,
    least_probability: f32 = 0.0005,
    /// A guess above `likely` is an anchor. A pair that stays above `sure` for `sure_rounds` is settled.
    likely: f32 = 0.6,
    sure: f32 = 0.9,
    sure_rounds: u8 = 3,
    most_rounds: usize = 60,
    /// In a large graph, the steps from a settled node or a guess within which nodes take part.
    reach: u8 = 2,
    /// Rounds end when certainty grows by less than this share of the rows at work, and have no limit while it grows by this share of itself.
    least_progress: f32 = 0.02,
    /// The edges that rounds may expand for nothing, and how often for each edge of a node that settles.
    free_updates: i64 = 2_000_000,
    earned_updates: i64 = 40,
    /// Types are learned anew when the anchors have grown by this factor.
    refit_growth: f32 = 1.2,
    /// The rounds of rounding in which unsure neighbours take turns, and how much more than usual it trusts the score.
    careful_rounds: usize = 5,
    rounding_sharpness: f32 = 1.5,
    /// How far doubt is judged by the likelihood itself, and not by every lost edge's full cost.
    doubt_lenience: f32 = 0.6,
    /// A pair that leads every rival by this is not sampled.
    fixed_lead: f32 = 12.0,
    /// The probability of the present pairs, and the trust in the score, while other choices are looked for.
    held_loosely: f32 = 0.7,
    warm_sharpness: f32 = 0.55,
    /// The most links between choices: for each edge, besides those, and in all unless that leaves under two for each edge.
    links_per_edge: usize = 60,
    least_links: usize = 500_000,
    most_links: usize = 4_000_000,
    /// Factors on the score: one that loosens small groups of pairs, and one at which time spent is probability.
    warm_beta: f32 = 0.3,
    sampling_beta: f32 = 0.7,
    least_sweeps: usize = 8,
    most_annealing_sweeps: usize = 40,
    most_sampling_sweeps: usize = 300,
    /// The choices that a chain may weigh in one annealing, and in the last sampling, besides a few for each edge.
    annealing_work: usize = 600_000,
    sampling_work: usize = 1_000_000,

    // Softassign: chosen on the real pairs with no seeds, and on generated graphs near the noise at which they fail.
    softassign_survival: f32 = 0.8,
    /// The spread of the gap in log degree between partners, and its floor for hubs.
    degree_spread: f32 = 0.18,
    spread_floor: f32 = 0.3,
    /// The weight of the squared gap in the degrees around two nodes, for each neighbour.
    surroundings_weight: f32 = 0.3,
    /// Relations share edges, so their sum is divided by this power of their number.
    relation_overlap: f32 = 0.6,
    /// The share of its price that a column starts the next round with, and the share of nodes taken to have no partner.
    price_carry: f32 = 0.8,
    spare_share: f32 = 0.02,
    /// While under `faint_share` of the pairs are sure after `warm_up_rounds`, each round weighs edges `gain_step` times more.
    warm_up_rounds: usize = 5,
    faint_share: f32 = 0.02,
    gain_step: f32 = 1.3,
    most_gain: f32 = 5.0,
    /// Pairs less likely than this are not proposed.
    least_guess: f32 = 0.08,
    /// The most steps of one round of softassign.
    softassign_round: usize = 30_000_000,

    // Hard starts: chosen on uniform graphs of 300 to 2,000 nodes, near the noise at which they fail.
    /// The steps that they may take in all, and the rounds that each needs and may take.
    hard_start_work: usize = 700_000_000,
    least_hard_rounds: usize = 12,
    most_hard_rounds: usize = 20,
    /// The most pairs of arcs that get a message each, and the share of edges that those take to survive.
    most_tree_messages: usize = 10_000_000,
    tree_survival: f32 = 0.67,
    /// The sweeps of belief propagation over the matchings of two nodes' neighbours.
    matching_sweeps: usize = 3,
    /// With a message for each pair of nodes: the share of edges taken to survive, the weight of each side's
    /// edges, the share of the echo that is divided out, and the weight of the squared gap in the roots of degrees.
    cavity_survival: f32 = 0.75,
    cavity_gain: f32 = 0.85,
    cavity_echo: f32 = 0.9,
    cavity_degree_weight: f32 = 4.0,

    // Colours and probes: chosen on uniform, small-world and many-component graphs.
    /// How far from a node its colours look. Noise spoils nearly all deeper ones.
    colour_depth: usize = 4,
    /// Components are of about equal size if they differ by at most one node in this many.
    size_tolerance: usize = 8,
    /// A group of up to this many free nodes is left to its anchors if it has any, and probed freely if not.
    small_group: usize = 150,
    /// A group gets this many probes, or one for each `nodes_per_probe` if that is more.
    enough_probes: usize = 512,
    nodes_per_probe: usize = 80,
    /// Up to this many nodes are compared with all targets of about their degree. More go through an inverted file.
    most_exact_probes: usize = 4000,
    /// A probe is believed if its lead over the next, times the root of its size, is this much.
    probe_lead: f32 = 0.6,
    /// Neighbours that are less alike than this are not paired.
    least_similarity: f32 = 0.3,
    /// A partner's degree is within this factor, and 1, of the degree at the same rank in its graph.
    degree_range: f32 = 1.4,
    /// Each entry of an embedding is taken to be this much noisier than the one before.
    fading: f64 = 0.03,
    /// Added to every squared norm, since two ordinary nodes are not alike for that, and to every distance.
    least_norm: f32 = 0.7,
    least_distance: f32 = 0.05,

    // Symmetries: chosen on worm brains, mirrored halves and equal modules.
    /// The hubs among which softassign looks for another fit.
    symmetry_core: usize = 200,
    /// The nodes that the first round probes.
    symmetry_probes: usize = 32,
    /// The pairs of embeddings that a round may compare to choose where to look.
    screening_work: usize = 10_000_000,
    /// A map starts at a node whose similarity is within this of the partner's.
    symmetry_similarity: f32 = 0.7,
    /// It goes on while its neighbourhoods have this share of the matching's fit, give or take `symmetry_slack`.
    symmetry_fit: f32 = 0.85,
    symmetry_slack: f32 = 0.1,
    /// Its edges may differ this many times as much as the matching's.
    symmetry_noise: f32 = 1.5,
    /// Two nodes that share more of their edges than this are in the same place.
    symmetry_overlap: f32 = 0.25,
    /// A symmetry of this many nodes gets an attempt of its own. One of under `least_map` is left to the sampler.
    least_region: usize = 10,
    least_map: usize = 7,
    /// The share of symmetric parts that the search is taken to miss.
    missed_symmetry: f32 = 0.15,
    /// Real noise comes in clumps, so a gap in score scatters this many times more, in variance, than its edges would alone, at temperature 1.
    scatter: f32 = 3.0,
    /// The share of its neighbours' odds of moving that a node has at least.
    axis_doubt: f32 = 0.25,
    /// A reliable result has at least this mean probability against its near-symmetries.
    least_unmoved: f32 = 0.75,

    // The schedule: chosen on all suites, for time at equal accuracy.
    /// The hubs of each side that the first attempt compares, and the most nodes of any softassign.
    first_core: usize = 400,
    largest_core: usize = 2000,
    /// Percolation that reaches less than this share of the nodes had too little to start from.
    stuck_share: f32 = 0.25,
    /// The edges of free nodes over which mean field from scratch, and annealing, are affordable.
    affordable_edges: usize = 150_000,
    /// An attempt pays if it adds this much for each node: to a result in doubt, and to a proven one.
    paying_gain: f32 = 0.03,
    paying_gain_proven: f32 = 0.1,
    /// The steps that attempts which do not pay may take in a row: in doubt, and once proven.
    patience: u64 = 1_000_000_000,
    patience_proven: u64 = 60_000_000,
    most_attempts: usize = 16,
    /// Restarts end once one has found this share of a significant matching again.
    confirming_agreement: f32 = 0.2,
    /// The evidence for each match that no wrong matching reaches, with the share of edges that must be conserved too.
    proven_evidence: f32 = 2.4,
    proven_cover: f32 = 0.72,
    /// The evidence for each match that proves a matching of any share of the edges.
    ample_evidence: f32 = 7.0,
    /// Below this evidence there is nothing to repair.
    lost_evidence: f32 = -0.5,
    /// A region is repaired when it lacks this share of its edges beyond the usual.
    suspect_shortfall: f32 = 0.04,
    /// Each repair takes a larger core, up to this many times the first.
    most_growth: usize = 3,
    /// Repairs go without proposers if no side keeps this share of its edges.
    least_survival: f32 = 0.5,

    // Confidence: chosen on the suites for trust and doubt, and on further generated traps.
    /// Odds or a share below this count as none.
    negligible: f32 = 0.05,
    /// The most nodes a side of the decoy, and the most of a matching's fit that the decoy may reach.
    decoy_nodes: usize = 300,
    decoy_share: f32 = 0.75,
    /// A matching needs no decoy if it loses at most this share of the edges that look-alikes would lose.
    look_alike_loss: f32 = 0.6,
    /// In a near-regular graph, the share of partners that embeddings must single out.
    least_singled_out: f32 = 0.12,
    /// The most evidence for each match that unrelated graphs give.
    null_evidence: f32 = 0.3,
    /// The slope of the log-odds that a whole matching is no chance fit.
    whole_slope: f32 = 8.0,
    /// A matching that restarts confirm needs this much less evidence.
    confirmed_slack: f32 = 0.7,
    /// Evidence for each match scatters by this over the root of the matches.
    evidence_scatter: f32 = 2.2,
    /// The steps over which evidence is averaged, the mean at which a region is right half the time, and the slope of its log-odds.
    region_steps: usize = 12,
    even_evidence: f32 = -0.05,
    evidence_slope: f32 = 2.2,
    /// Another attempt's patch has odds of 1/e when it scores lower by this times this power of its size.
    patch_scale: f32 = 1.5,
    patch_power: f32 = 0.8,
    /// The votes that a pair has before any second attempt finds it too.
    own_support: f32 = 0.4,
    /// Restarts confirm a matching when they share this much more of it than chance would give.
    convincing_agreement: f32 = 0.15,
    /// The final matches draw on all attempts and all seeds, so they find withheld seeds this many times as often as one attempt.
    recovery_gain: f32 = 1.3,
    /// A reliable result has at least this mean confidence.
    least_confidence: f32 = 0.3,
    /// A node whose pairs are all less likely than this stays unmatched.
    least_match: f32 = 0.015,
    /// What a node with no partner takes off the evidence of its region.
    unmatched_evidence: f32 = 0.7,
    /// The doubt in a pair that conserves none of its edges, whatever the likelihood says.
    model_doubt: f32 = 0.4,
    /// The same, times the squared share of edges that lead to no sure partner: both nodes of an impostor pair must lack one.
    impostor_doubt: f32 = 26.0,
    /// The most doubt of that kind.
    most_impostor: f32 = 0.15,
    /// The doubt in a pair whose neighbours are all unsure. It falls with the square of their doubt.
    footing_doubt: f32 = 0.8,
    /// What a lost edge costs a node that is unusually noisy.
    unusual_loss: f32 = 0.5,
    /// The likeliest pairs replace the best matching if they conserve this share of its edges.
    least_coherence: f32 = 0.9,

    // The overlap objectives: chosen on yeast against human, and on the larval brain.
    /// The temperatures, in typical edges, that melt a start, that only loosen it, and at which annealing ends.
    hot_overlap: f32 = 2.0,
    warm_overlap: f32 = 0.6,
    cold_overlap: f32 = 0.12,
    /// With no time limit: the moves for each node, and in all.
    overlap_moves: f32 = 20000.0,
    most_overlap_moves: f32 = 1e8,
}
