#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Muster
{
    // The state as arrays. Reading them allocates nothing while the count does not grow.
    public sealed unsafe partial class World
    {
        private readonly Column<AgentId> ids = new(Native.muster_ids, Copy);
        private readonly Column<ulong> memberships = new(Native.muster_memberships, Copy);
        private readonly Column<Vector3> positions = new(Native.muster_positions, Narrow);
        private readonly Column<Vector3> velocities = new(Native.muster_velocities, Narrow);
        private readonly Column<float> headings = new(Native.muster_headings, Narrow);
        private readonly Column<float> pitches = new(Native.muster_pitches, Narrow);
        private readonly Column<float> rolls = new(Native.muster_rolls, Narrow);
        private readonly Column<float> phases = new(Native.muster_phases, Narrow);
        private readonly Column<float> radii = new(Native.muster_radii, Narrow);
        private readonly Column<Gait> gaits = new(Native.muster_gaits, Copy);
        private readonly Column<float> lengths = new(Native.muster_lengths, Narrow);
        private readonly Column<Vector3> previousPositions = new(Native.muster_previous_positions, Narrow);
        private readonly Column<int> colours = new(Native.muster_colours, Copy);
        private readonly Column<ulong> tags = new(Native.muster_tags, Copy);
        private readonly Column<uint> actions = new(Native.muster_actions, Copy);
        private readonly Column<float> actionTimes = new(Native.muster_action_times, Narrow);

        private delegate void* Source(WorldHandle world);

        private delegate void Filler<T>(void* from, Span<T> into);

        /// <summary>How many agents there are.</summary>
        public int Count => Read(world => (int)Native.muster_count(world));

        /// <summary>The time that the columns show, in seconds.</summary>
        public double Time => Read(world => Native.muster_time(world));

        /// <summary>
        /// The agents, oldest first. Each column has one entry for each, and is good until it is next read after a
        /// change.
        /// </summary>
        public ReadOnlySpan<AgentId> Ids => ids.Of(this);

        /// <summary>The <see cref="Group.Id"/> of each agent's group.</summary>
        public ReadOnlySpan<ulong> Memberships => memberships.Of(this);

        /// <summary>Where each agent's feet are, or a flyer's centre.</summary>
        public ReadOnlySpan<Vector3> Positions => positions.Of(this);

        /// <summary>In metres a second.</summary>
        public ReadOnlySpan<Vector3> Velocities => velocities.Of(this);

        /// <summary>In degrees from +x about the up axis.</summary>
        public ReadOnlySpan<float> Headings => headings.Of(this);

        /// <summary>In degrees, positive with the nose up.</summary>
        public ReadOnlySpan<float> Pitches => pitches.Of(this);

        /// <summary>In degrees, positive with the right wing down.</summary>
        public ReadOnlySpan<float> Rolls => rolls.Of(this);

        /// <summary>From 0 to 1 over a stride or a wing beat.</summary>
        public ReadOnlySpan<float> Phases => phases.Of(this);

        /// <summary>In metres.</summary>
        public ReadOnlySpan<float> Radii => radii.Of(this);

        /// <summary>Which animation suits each agent.</summary>
        public ReadOnlySpan<Gait> Gaits => gaits.Of(this);

        /// <summary>From nose to tail, in metres.</summary>
        public ReadOnlySpan<float> Lengths => lengths.Of(this);

        /// <summary>Where each agent was before the last step, for drawing between two steps.</summary>
        public ReadOnlySpan<Vector3> PreviousPositions => previousPositions.Of(this);

        /// <summary>The game's own numbers: 0 until <see cref="SetTag"/> gives another.</summary>
        public ReadOnlySpan<ulong> Tags => tags.Of(this);

        /// <summary>The action that each agent plays, or 0 for none. <see cref="ActionName"/> names it.</summary>
        public ReadOnlySpan<uint> Actions => actions.Of(this);

        /// <summary>The seconds for which each agent has played its action.</summary>
        public ReadOnlySpan<float> ActionTimes => actionTimes.Of(this);

        /// <summary>As 0xRRGGBB; -1 for an agent that has been given no colour.</summary>
        public ReadOnlySpan<int> Colours => colours.Of(this);

        /// <summary>The positions in full precision: three numbers for each agent.</summary>
        public double[] ExactPositions() =>
            Read(world => new ReadOnlySpan<double>(Native.muster_positions(world), 3 * Count).ToArray());

        private static void Copy<T>(void* from, Span<T> into) where T : unmanaged =>
            new ReadOnlySpan<T>(from, into.Length).CopyTo(into);

        private static void Narrow(void* from, Span<float> into)
        {
            var all = new ReadOnlySpan<double>(from, into.Length);
            ReadOnlySpan<Vector<double>> wide = MemoryMarshal.Cast<double, Vector<double>>(all);
            // Without vector instructions, as under some of Unity's runtimes, the plain loop is quicker.
            Span<Vector<float>> narrow = Vector.IsHardwareAccelerated ? MemoryMarshal.Cast<float, Vector<float>>(into) : default;
            for (int index = 0; index < narrow.Length; index++)
            {
                narrow[index] = Vector.Narrow(wide[2 * index], wide[2 * index + 1]);
            }
            for (int index = narrow.Length * Vector<float>.Count; index < into.Length; index++)
            {
                into[index] = (float)all[index];
            }
        }

        private static void Narrow(void* from, Span<Vector3> into) =>
            Narrow(from, MemoryMarshal.Cast<Vector3, float>(into));

        private sealed class Column<T>
        {
            private readonly Source source;
            private readonly Filler<T> fill;
            private T[] items = Array.Empty<T>();
            private long revision;

            public Column(Source source, Filler<T> fill) => (this.source, this.fill) = (source, fill);

            public ReadOnlySpan<T> Of(World world)
            {
                lock (world.handle)
                {
                    int count = world.Count;
                    if (revision != world.revision)
                    {
                        items = count > items.Length ? new T[count + count / 4] : items;
                        fill(source(world.handle), items.AsSpan(0, count));
                        revision = world.revision;
                    }
                    return items.AsSpan(0, count);
                }
            }
        }
    }
}
