#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Muster
{
    /// <summary>
    /// A ground, its obstacles, and the groups of agents that move on it. Units are metres, seconds and
    /// degrees. Calls from several threads take turns.
    /// </summary>
    public sealed partial class World : IDisposable
    {
        private readonly WorldHandle handle;

        // Counts the changes to the world, so that a column is copied only once after each.
        private long revision = 1;

        /// <summary>An empty world. <paramref name="files"/> are looked for before those on disk.</summary>
        public World(
            Ground? ground = null, Axes axes = Axes.ZUp, ulong? seed = null,
            IReadOnlyDictionary<string, byte[]>? files = null)
            : this(axes, seed, files, (in NativeOptions options, out WorldHandle made) =>
                Native.muster_new((ground ?? Ground.Endless).ToUtf8(), options, out made))
        {
        }

        private World(Axes axes, ulong? seed, IReadOnlyDictionary<string, byte[]>? files, Maker make)
        {
            var pins = new List<GCHandle>();
            IntPtr Pinned(Array array)
            {
                pins.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
                return pins[^1].AddrOfPinnedObject();
            }
            try
            {
                NativeFile[] given = files?.Select(file => new NativeFile
                {
                    Name = Pinned(Native.Utf8(file.Key)),
                    Bytes = Pinned(file.Value),
                    Size = (nuint)file.Value.Length,
                }).ToArray() ?? Array.Empty<NativeFile>();
                var options = new NativeOptions
                {
                    Axes = Axes = axes,
                    HasSeed = Convert.ToByte(seed.HasValue),
                    Seed = seed ?? 0,
                    Files = Pinned(given),
                    FileCount = (nuint)given.Length,
                };
                Native.Check(make(options, out handle));
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
        }

        private delegate byte Maker(in NativeOptions options, out WorldHandle made);

        private delegate byte Adder(WorldHandle world, byte[] words, out ulong id);

        /// <summary>The axes that it was made with.</summary>
        public Axes Axes { get; }

        /// <summary>A scene file at its start. Its orders are given as the world is stepped.</summary>
        public static World Load(
            string path, Axes axes = Axes.ZUp, ulong? seed = null, IReadOnlyDictionary<string, byte[]>? files = null) =>
            new World(axes, seed, files, (in NativeOptions options, out WorldHandle made) =>
                Native.muster_load(Native.Utf8(path), options, out made));

        /// <summary>
        /// An empty world on a 3D level: three corners for each triangle, wound as is usual for the axes.
        /// </summary>
        public static World OnLevel(IEnumerable<Point> corners, Axes axes = Axes.ZUp, ulong? seed = null)
        {
            NativePoint[] points = Triangles(corners, axes);
            return new World(axes, seed, null, (in NativeOptions options, out WorldHandle made) =>
                Native.muster_new_on_level(points, (nuint)(points.Length / 3), options, out made));
        }

        /// <summary>Sets how many threads share a step, in all worlds; 0 takes one for each core.</summary>
        public static void SetThreads(int count) => Native.Check(Native.muster_set_threads(checked((nuint)count)));

        /// <summary>Advances by some seconds, or else by 1/30. A scene takes only its own step.</summary>
        public void Step(double? seconds = null)
        {
            lock (handle)
            {
                revision++;
                Native.Check(seconds is double given ? Native.muster_step_by(handle, given) : Native.muster_step(handle));
            }
        }

        /// <summary>Plays a scene on to its next frame, which the columns then show. False after the last.</summary>
        public bool NextFrame()
        {
            byte hasFrame = 0;
            Edit(world => Native.muster_next_frame(world, out hasFrame));
            return hasFrame != 0;
        }

        /// <summary>Adds a group.</summary>
        public Group AddGroup(GroupKind kind, GroupOptions? options = null) =>
            new Group(this, Add(Native.muster_add_group, new Words { ["kind"] = kind }.With(options)));

        /// <summary>Puts up an obstacle, with its foot at a height. Agents that stand there walk out.</summary>
        public Obstacle AddObstacle(Area area, double? height = null, double? foot = null) =>
            new Obstacle(this, Add(Native.muster_add_obstacle, Obstacle.KeysOf(area, height, foot)));

        /// <summary>
        /// Lays out an area in which each metre counts as <paramref name="cost"/>, or that is closed to some.
        /// </summary>
        public Zone AddZone(Area area, double? cost = null, IEnumerable<Group>? closedTo = null) =>
            new Zone(this, Add(Native.muster_add_zone, new Words { ["cost"] = cost, ["closed_to"] = closedTo }.With(area)));

        /// <summary>Joins two points that the ground does not.</summary>
        public Link AddLink(Point from, Point to, bool? oneWay = null, double? cost = null) => new Link(
            this, Add(Native.muster_add_link, new Words { ["ends"] = (from, to), ["one_way"] = oneWay, ["cost"] = cost }));

        /// <summary>Builds and keeps the navigation meshes for such a group, without adding it.</summary>
        public void Prepare(GroupKind kind, GroupOptions? options = null) =>
            Edit(world => Native.muster_prepare(world, new Words { ["kind"] = kind }.With(options).ToUtf8()));

        /// <summary>Sets how many polygons the path searches of one step may enter. Null restores the default.</summary>
        public void SetPathBudget(uint? polygons) => Edit(world => Native.muster_set_path_budget(world, polygons ?? 0));

        /// <summary>These agents, to give them orders.</summary>
        public Selection Select(params AgentId[] agents) => new Selection(this, agents.ToArray());

        /// <summary>Puts an agent down somewhere else.</summary>
        public void Teleport(AgentId agent, Point to) =>
            Edit(world => Native.muster_teleport(world, agent.Number, to.ToNative(Axes)));

        /// <summary>
        /// The state as bytes, with a version and a checksum. Without its 3D level, it fits only a world on that
        /// level.
        /// </summary>
        public unsafe byte[] Snapshot(bool withLevel = true) => Read(world =>
        {
            Native.Check(Native.muster_snapshot(world, Convert.ToByte(withLevel), out byte* bytes, out nuint size));
            return new ReadOnlySpan<byte>(bytes, checked((int)size)).ToArray();
        });

        /// <summary>
        /// Goes back, or on, to a snapshot from any platform. A scene's snapshot needs the same scene loaded.
        /// </summary>
        public unsafe void Restore(ReadOnlySpan<byte> snapshot)
        {
            lock (handle)
            {
                revision++;
                fixed (byte* bytes = snapshot)
                {
                    Native.Check(Native.muster_restore(handle, bytes, (nuint)snapshot.Length));
                }
            }
        }

        /// <summary>A hash that is equal after equal calls, in every language and on every platform.</summary>
        public ulong StateHash() => Read(Native.muster_state_hash);

        /// <summary>Frees the world's memory now.</summary>
        public void Dispose()
        {
            lock (handle)
            {
                handle.Dispose();
            }
        }

        internal T Read<T>(Func<WorldHandle, T> read)
        {
            lock (handle)
            {
                return read(handle);
            }
        }

        internal void Ask(Func<WorldHandle, byte> call) => Native.Check(Read(call));

        internal void Edit(Func<WorldHandle, byte> call) => Ask(world =>
        {
            revision++;
            return call(world);
        });

        private ulong Add(Adder add, Words words)
        {
            ulong id = 0;
            Edit(world => add(world, words.ToUtf8(), out id));
            return id;
        }
    }
}
