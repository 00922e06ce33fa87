// Every number in the scheduler that is a matter of judgement. None affects what a program
// computes: they trade its cycles against each other, or against the time that compiling takes.
//
// The frontend does not depend on the scheduler, so its own limits stand in frontend/passes:
// kMaxCandidates in form_lookups.cpp, and kMaxMatrices in matmul_to_fully_connected.cpp.
#pragma once

#include <array>
#include <cstdint>

namespace systolix::heuristics {

struct Ratio {
  int64_t numerator = 1;
  int64_t denominator = 1;

  constexpr int64_t of(int64_t whole) const { return whole * numerator / denominator; }
};

// Lowering single operators.

// A short constant operand is repeated along a row, so that one vector spans several pixels. The
// result has to be loaded, so it may have at most this many bytes.
constexpr int64_t kLargestRepeatedConstant = 4096;

// A maximum is taken along rows and then along columns if that reads less than this share of the
// taps. The margin pays for the second layer and its buffer.
constexpr Ratio kTwoLayerMaximumTaps{3, 4};

// gather_rows works in bands, each of which may take this share of the scratchpad. The band can
// then stay on chip beside the convolution's own operands.
constexpr Ratio kGatheredBandRoom{1, 4};

// Gathering needs more output channels than this share of the columns. With fewer, folding pixels
// across the columns already fills the array.
constexpr Ratio kGatherLeastColumns{1, 2};

// The count of a gather's steps leaves out its waits. It is charged this much more, and this many
// pipeline drains for each band.
constexpr Ratio kGatherMargin{9, 8};
constexpr int64_t kGatherDrainsPerBand = 4;

// An ADD whose weighted sum rounds some tie unlike TFLite is tried again, with its multiplier
// changed by each of these many units. The unit is a few times the multiplier's last bit, so that
// each nudge changes it. They grow threefold, so that a few proofs cover a wide range.
inline constexpr std::array kMultiplierNudges{0, 1, -1, 3, -3, 9, -9, 27, -27, 81, -81};
constexpr double kNudgeUnit = 0x1p-28;  // of the multiplier

// An operand with one value for each pixel goes through the lane registers if the output has at
// least this share of the lanes as channels. With fewer, it is quicker to repeat the operand, so
// that a vector spans several pixels.
constexpr Ratio kLeastChannelsByPixel{1, 2};

// A normalization's row is swept three times on chip if it takes at most this share of the
// scratchpad that its tables leave, which then holds two copies each of its input and output.
constexpr Ratio kLongestWholeRow{1, 8};

// Rows that fill at most this share of a vector are transposed, so that each lane has its own. That
// costs two more steps a vector, and its reciprocals come in shorter runs.
constexpr Ratio kLongestTransposedRow{9, 16};

// Attention's scores are made for all heads at once while they take at most the first share of the
// scratchpad. Otherwise they are made for as many heads as fit the second, and for one at least.
// Each part loads SOFTMAX's table again, so small heads go together.
constexpr Ratio kLargestWholeScores{1, 4};
constexpr Ratio kScoresAtOnce{1, 8};

// Passes over the layers.

// A copy stays if removing it would leave a layer with runs of bytes shorter than this share of the
// lanes. That layer would lose more cycles than the copy takes.
constexpr Ratio kShortestRunAfterElision{1, 2};

// The lanes sum a pixel's channels as they make them only if there are at least the first share of
// the lanes, since a step then takes one pixel at most. And a whole pixel of each input must be on
// chip twice, so it may take at most the second share of the scratchpad.
constexpr Ratio kFewestSummedChannels{1, 2};
constexpr Ratio kMostSummedChannels{1, 16};

// A permutation of fewer bytes is not worth loading the array for.
constexpr int64_t kLeastPermutedBytes = 128;

// The most source bytes that one output pixel of a permutation may span. A chunk holds at least one
// pixel's window, and must fit the smallest scratchpad.
constexpr int64_t kLongestPermutationWindow = 1024;

// A permutation goes to the array only if one step there moves at least this many bytes, where the
// lanes would move one.
constexpr int64_t kLeastPermutationGain = 2;

// Picking bytes reads whole rows. A pixel's pitch may be at most this many times the bytes that it
// picks from, or most of what is read would be thrown away.
constexpr Ratio kLongestPixelPitch{2, 1};

// An output that later layers read gets a copy on chip if it takes at most this share of the
// scratchpad. A larger copy would push other tensors out.
constexpr Ratio kLargestOutputOnChip{1, 8};

// Layers keep the model's order while their live tensors fit this share of the scratchpad, since
// another order could then save no transfer.
constexpr Ratio kPeakWorthReordering{1, 2};

// Reordering chooses among this many ready layers, which keeps its time linear on wide graphs.
constexpr int kReorderingLookahead = 16;

// Mapping a chunk.

// The most pixels that are folded together to fill whole groups. Each further pixel makes the
// packed weights larger, and gains less than the one before.
constexpr int64_t kMostPixelsAcrossGroups = 4;

// Sums that are kept for reuse cover this many times the square root of the nest's steps. Covering
// s of n steps costs s cycles to prepare, and a few for each of n / s instructions. If those few
// are four, the total is least at s = 2 sqrt(n).
constexpr double kReusedStepsPerRoot = 2;

// But they cover at least this many. A shorter instruction cannot hide the fetch of the next one.
constexpr int64_t kLeastReusedSteps = 32;

// Choosing residents and cascades.

// A layer is roomy if all the tensors alive at it fit this share of the scratchpad. They then stay
// on chip without a search, which leaves ample room for any chunk.
constexpr Ratio kRoomyShare{1, 4};

// Budgets for residents stay above this share of the scratchpad, but for one of nothing. Smaller
// ones would free too little room to change a chunk.
constexpr Ratio kSmallestBudget{1, 16};

// Between two budgets that are powers of two, another is tried at this multiple of the lower.
// Powers alone could leave half the room unused, and each further budget is another set to price.
constexpr Ratio kBudgetBetweenPowers{3, 2};

// The planner's time grows with the square of this. Longer cascades need so many rolling buffers
// that their stripes become too thin to pay.
constexpr int64_t kLongestCascade = 12;

// A cascade is not searched unless it could save this share of its layers' cycles. Searches take
// most of the compiler's time.
constexpr Ratio kLeastGainWorthSearching{1, 256};

// A plan with real addresses is accepted if it is at most this much slower than its division
// promised. Otherwise the division is made again, for this many rounds, or until one fits.
constexpr Ratio kPlacementTolerance{1, 1000};
constexpr int kPlacementRounds = 4;

// A cascade's areas avoid those of this many cascades before it, so that its loads can start early.
// Loads seldom get further ahead than that.
constexpr int64_t kCascadesAvoided = 8;

// Searching for chunks and stripes.

// The number of parts into which an axis is cut grows by this share from one try to the next, so
// that the tries grow with the logarithm of the axis.
constexpr Ratio kPartCountGrowth{1, 3};

// A search along one axis ends after this many sizes in a row that are no better than the best.
// Heights get a second try, because an uneven last part makes their costs ragged. While transfers
// share a bank with the layers, it goes on for longer: smaller chunks may get banks of their own.
constexpr int kPatience = 1;
constexpr int kPatienceForHeights = 2;
constexpr int kPatienceWhileBlocked = 6;

// The search for chunks ends once it is within this share of the layer's computing time, which no
// chunk can beat.
constexpr Ratio kNearEnough{1, 64};

// While the best chunk takes longer than this, in computing times, the search goes on down to one
// group of channels. Only there can taps be cut too.
constexpr Ratio kPoorChunk{9, 8};

// The cost model.

// Computing and transfers overlap, but not perfectly: a busy bus delays weights now and then. This
// share of the shorter of the two is added to the longer.
constexpr Ratio kBusContention{1, 16};

// Attention's scores can be many times a model's other traffic. Where the bus would just hide them,
// spilling them saves 2 or 3% of the cycles, but takes all that the host has of the memory. So
// their transfers are charged this share of their time besides.
constexpr Ratio kSpilledScores{1, 4};

}  // namespace systolix::heuristics
