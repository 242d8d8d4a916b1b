#nullable enable
using System.Collections.Generic;
using System.Numerics;

namespace Muster
{
    /// <summary>A path over the ground.</summary>
    public sealed class Route
    {
        internal unsafe Route(NativePath path)
        {
            var points = new Vector3[(int)path.Count];
            for (int index = 0; index < points.Length; index++)
            {
                points[index] = path.Points[index].ToVector();
            }
            (Points, Length) = (points, path.Length);
        }

        /// <summary>From its start to its end.</summary>
        public IReadOnlyList<Vector3> Points { get; }

        /// <summary>In metres.</summary>
        public double Length { get; }
    }

    /// <summary>Something that happened in the last step.</summary>
    public readonly struct AgentEvent
    {
        private readonly NativeEvent native;
        private readonly World world;

        internal AgentEvent(World world, NativeEvent native) => (this.world, this.native) = (world, native);

        /// <summary>What happened.</summary>
        public EventKind Kind => native.Kind;

        /// <summary>The agent that it happened to.</summary>
        public AgentId Agent => new AgentId(native.Agent);

        /// <summary>The agent's group.</summary>
        public Group Group => new Group(world, native.Group);

        /// <summary>Where it happened.</summary>
        public Vector3 At => native.At.ToVector();

        /// <summary>The link that it concerns, if any.</summary>
        public Link? Link => native.Link == Native.None ? null : new Link(world, native.Link);

        /// <summary>For a late change of shape, how long it takes.</summary>
        public double Seconds => native.Seconds;

        /// <summary>The agent that was sighted, if any.</summary>
        public AgentId? Other => native.Other == Native.None ? null : new AgentId(native.Other);
    }

    /// <summary>Where a straight line meets a wall.</summary>
    public readonly struct Hit
    {
        internal Hit(NativeHit hit) => (At, Normal) = (hit.At.ToVector(), hit.Normal.ToVector());

        /// <summary>Where the body stops.</summary>
        public Vector3 At { get; }

        /// <summary>The unit vector away from the wall.</summary>
        public Vector3 Normal { get; }
    }

    /// <summary>An agent's progress over a link, for a game to animate.</summary>
    public readonly struct Crossing
    {
        internal Crossing(World world, NativeCrossing native) => (Link, From, To, Progress) =
            (new Link(world, native.Link), native.From.ToVector(), native.To.ToVector(), native.Progress);

        /// <summary>The link that it is on.</summary>
        public Link Link { get; }

        /// <summary>Where it got on.</summary>
        public Vector3 From { get; }

        /// <summary>Where it gets off.</summary>
        public Vector3 To { get; }

        /// <summary>From 0 to 1.</summary>
        public double Progress { get; }
    }
}
