#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Muster
{
    // What a game does to single agents beside giving them orders, and to pieces of its level.
    public sealed unsafe partial class World
    {
        private delegate byte VectorCall(WorldHandle world, AgentId* agents, NativePoint[] vectors, nuint count);

        private delegate byte Question<T>(WorldHandle world, ulong agent, out T answer);

        /// <summary>Whether an edit of a piece has yet to take effect.</summary>
        public bool IsBaking
        {
            get
            {
                byte isBaking = 0;
                Ask(world => Native.muster_is_baking(world, out isBaking));
                return isBaking != 0;
            }
        }

        /// <summary>Moves each agent by its vector, as far as walls and other bodies allow. Its order goes on.</summary>
        public void Push(ReadOnlySpan<AgentId> agents, ReadOnlySpan<Vector3> vectors) =>
            Apply(Native.muster_push, agents, vectors);

        /// <summary>In the next step, each agent desires its velocity instead of what its order asks for.</summary>
        public void SetDesiredVelocities(ReadOnlySpan<AgentId> agents, ReadOnlySpan<Vector3> velocities) =>
            Apply(Native.muster_set_desired_velocities, agents, velocities);

        /// <summary>In the next step, each agent adds its velocity to what its order asks for.</summary>
        public void AddDesiredVelocities(ReadOnlySpan<AgentId> agents, ReadOnlySpan<Vector3> velocities) =>
            Apply(Native.muster_add_desired_velocities, agents, velocities);

        /// <summary>Takes an agent off the ground and puts it at a point. Call it again to carry the agent on.</summary>
        public void Lift(AgentId agent, Point to) => Edit(world => Native.muster_lift(world, agent.Number, to.ToNative(Axes)));

        /// <summary>Puts a lifted agent back on the ground. Its order goes on from there.</summary>
        public void SetDown(AgentId agent, Point at) =>
            Edit(world => Native.muster_set_down(world, agent.Number, at.ToNative(Axes)));

        /// <summary>Gives an agent a number of the game's own. Snapshots keep it.</summary>
        public void SetTag(AgentId agent, ulong tag) => Edit(world => Native.muster_set_tag(world, agent.Number, tag));

        /// <summary>Whether an agent is paused.</summary>
        public bool IsPaused(AgentId agent) => AskAbout<byte>(Native.muster_is_paused, agent) != 0;

        /// <summary>Whether an agent is lifted.</summary>
        public bool IsLifted(AgentId agent) => AskAbout<byte>(Native.muster_is_lifted, agent) != 0;

        /// <summary>How many queued orders an agent has yet to start.</summary>
        public int QueueLength(AgentId agent) => (int)AskAbout<nuint>(Native.muster_queue_length, agent);

        /// <summary>The name of a number in <see cref="Actions"/>; empty for none.</summary>
        public string ActionName(uint action) => Read(world => Native.Text(Native.muster_action_name(world, action)));

        /// <summary>Adds triangles to the level, as for <see cref="OnLevel"/>. They take effect once they are baked.</summary>
        public Piece AddPiece(IEnumerable<Point> corners)
        {
            NativePoint[] points = Triangles(corners, Axes);
            ulong id = 0;
            Edit(world => Native.muster_add_piece(world, points, (nuint)(points.Length / 3), out id));
            return new Piece(this, id);
        }

        /// <summary>Lets all edits of pieces take effect now, however long their bake takes.</summary>
        public void FinishBaking() => Edit(Native.muster_finish_baking);

        internal static NativePoint[] Triangles(IEnumerable<Point> corners, Axes axes)
        {
            NativePoint[] points = corners.Select(corner => corner.ToNative(axes)).ToArray();
            return points.Length % 3 == 0
                ? points
                : throw new ArgumentException("a level needs three corners for each triangle", nameof(corners));
        }

        private T AskAbout<T>(Question<T> question, AgentId agent) where T : struct
        {
            T answer = default;
            Ask(world => question(world, agent.Number, out answer));
            return answer;
        }

        private void Apply(VectorCall call, ReadOnlySpan<AgentId> agents, ReadOnlySpan<Vector3> vectors)
        {
            if (agents.Length != vectors.Length)
            {
                throw new ArgumentException("each agent needs one vector", nameof(vectors));
            }
            var points = new NativePoint[vectors.Length];
            for (int index = 0; index < points.Length; index++)
            {
                points[index] = new NativePoint { X = vectors[index].X, Y = vectors[index].Y, Z = vectors[index].Z };
            }
            lock (handle)
            {
                revision++;
                fixed (AgentId* first = agents)
                {
                    Native.Check(call(handle, first, points, (nuint)points.Length));
                }
            }
        }
    }
}
