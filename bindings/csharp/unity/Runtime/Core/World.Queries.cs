#nullable enable
using System;
using System.Linq;
using System.Numerics;

namespace Muster
{
    // Queries, which change no state.
    public sealed unsafe partial class World
    {
        /// <summary>The groups, oldest first.</summary>
        public Group[] Groups() => Read(world =>
        {
            Native.Check(Native.muster_groups(world, out NativeIds all));
            return all.ToArray<ulong>().Select(id => new Group(this, id)).ToArray();
        });

        /// <summary>The group of this name.</summary>
        public Group FindGroup(string name) => Read(world =>
        {
            Native.Check(Native.muster_find_group(world, Native.Utf8(name), out ulong id));
            return new Group(this, id);
        });

        /// <summary>The obstacles that stand, oldest first.</summary>
        public Obstacle[] Obstacles() => Read(world =>
        {
            Native.Check(Native.muster_obstacles(world, out NativeIds all));
            return all.ToArray<ulong>().Select(id => new Obstacle(this, id)).ToArray();
        });

        /// <summary>The agents within some metres of a point, nearest first.</summary>
        public AgentId[] AgentsNear(Point at, double distance) => Read(world =>
        {
            Native.Check(Native.muster_agents_near(world, at.ToNative(Axes), distance, out NativeIds near));
            return near.ToArray<AgentId>();
        });

        /// <summary>Whether an agent waits for a path search that the last step had no budget left for.</summary>
        public bool IsPathPending(AgentId agent) => Read(world =>
        {
            Native.Check(Native.muster_is_path_pending(world, agent.Number, out byte isPending));
            return isPending != 0;
        });

        /// <summary>An agent's index in the columns. It holds until an agent leaves or is removed.</summary>
        public int IndexOf(AgentId agent) => Read(world =>
        {
            Native.Check(Native.muster_index_of(world, agent.Number, out nuint index));
            return (int)index;
        });

        /// <summary>The path that an agent has yet to go, from where it is.</summary>
        public Route RouteOf(AgentId agent) => Read(world =>
        {
            Native.Check(Native.muster_route(world, agent.Number, out NativePath route));
            return new Route(route);
        });

        /// <summary>The link that an agent is on, if any, and how far along.</summary>
        public Crossing? CrossingOf(AgentId agent) => Read<Crossing?>(world =>
        {
            Native.Check(Native.muster_crossing(world, agent.Number, out NativeCrossing crossing));
            return crossing.Link == Native.None ? null : new Crossing(this, crossing);
        });

        /// <summary>The shortest path, if there is one, for a group's members or else a body of this radius.</summary>
        public Route? FindPath(Point from, Point to, Group? group = null, double radius = Defaults.Radius) => Read(world =>
        {
            Native.Check(Native.muster_path(
                world, Body(group, radius), from.ToNative(Axes), to.ToNative(Axes), out NativePath path));
            return path.Count > 0 ? new Route(path) : null;
        });

        /// <summary>The nearest point where such a body can stand, if there is any.</summary>
        public Vector3? Nearest(Point at, Group? group = null, double radius = Defaults.Radius) => Read<Vector3?>(world =>
        {
            Native.Check(Native.muster_nearest(
                world, Body(group, radius), at.ToNative(Axes), out byte isFound, out NativePoint nearest));
            return isFound != 0 ? nearest.ToVector() : null;
        });

        /// <summary>Where a wall stops such a body on a straight line, if one does.</summary>
        public Hit? Raycast(Point from, Point to, Group? group = null, double radius = Defaults.Radius) => Read<Hit?>(world =>
        {
            Native.Check(Native.muster_raycast(
                world, Body(group, radius), from.ToNative(Axes), to.ToNative(Axes), out byte isHit, out NativeHit hit));
            return isHit != 0 ? new Hit(hit) : null;
        });

        /// <summary>What happened in the last step.</summary>
        public AgentEvent[] Events()
        {
            lock (handle)
            {
                Native.Check(Native.muster_events(handle, out NativeEvent* first, out nuint count));
                AgentEvent[] events = count == 0 ? Array.Empty<AgentEvent>() : new AgentEvent[(int)count];
                for (int index = 0; index < events.Length; index++)
                {
                    events[index] = new AgentEvent(this, first[index]);
                }
                return events;
            }
        }

        /// <summary>The warnings from reading the scene or its level, and from playing it.</summary>
        public MusterException[] Warnings() => Read(world =>
        {
            Native.Check(Native.muster_warnings(world, out NativeError* first, out nuint count));
            NativeError[] all = new ReadOnlySpan<NativeError>(first, (int)count).ToArray();
            return Array.ConvertAll(all, warning => new MusterException(warning));
        });

        private static NativeBody Body(Group? group, double radius) => group is null
            ? new NativeBody { Radius = radius > 0 ? radius : throw new ArgumentOutOfRangeException(nameof(radius)) }
            : new NativeBody { Group = group.Id };
    }
}
