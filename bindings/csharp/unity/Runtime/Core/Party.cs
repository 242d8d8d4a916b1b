#nullable enable
using System.Collections.Generic;

namespace Muster
{
    /// <summary>Agents who take orders together: a group, or a selection.</summary>
    public abstract class Party
    {
        private protected Party(World world) => World = world;

        internal delegate byte Request(WorldHandle handle, NativeWho who);

        /// <summary>The world that they are in.</summary>
        public World World { get; }

        /// <summary>Whether each agent that can do so has arrived or left.</summary>
        public bool IsDone
        {
            get
            {
                byte isDone = 0;
                World.Ask(handle => Address(handle, (world, who) => Native.muster_is_done(world, who, out isDone)));
                return isDone != 0;
            }
        }

        /// <summary>Gives any order of the scene file: one verb, with its value.</summary>
        public void Order(string verb, object value) => Order(verb, value, new Words());

        /// <summary>Gives an order with further keys, such as <see cref="Tactics"/> or a cue.</summary>
        public void Order(string verb, object value, Words keys) => World.Edit(handle =>
            Address(handle, (world, who) => Native.muster_order(world, who, new Words { [verb] = value }.With(keys).ToUtf8())));

        /// <summary>Sends the agents to a point as a player would: queued, in formation, or on the lookout.</summary>
        public void Send(Point to, Tactics tactics) => Order("go", new Words { ["to"] = to }, tactics);

        /// <summary>Sends the agents to a point. With <paramref name="leave"/>, each leaves once it is that close.</summary>
        public void Go(Point to, IEnumerable<Point>? via = null, double? facing = null, double? leave = null) =>
            Order("go", new Words { ["to"] = to, ["via"] = via, ["facing"] = facing, ["leave"] = leave });

        /// <summary>Sends each agent to a goal of its own.</summary>
        public void GoEach(IEnumerable<Point> goals) => Order("go", new Words { ["each"] = goals });

        /// <summary>Makes the agents repeat a closed pattern.</summary>
        public void Patrol(params Point[] points) => Order("patrol", new Words { ["points"] = points });

        /// <summary>Makes the agents shepherds, who bring a herd in.</summary>
        public void Drive(Group herd, Area into) => Order("drive", new Words { ["herd"] = herd, ["into"] = into });

        /// <summary>Makes the agents move at a velocity, in m/s, as far as walls and other agents allow.</summary>
        public void Steer(Point velocity) => Order("steer", velocity);

        /// <summary>Makes the agents keep within some metres of an agent.</summary>
        public void Follow(AgentId leader, double distance) =>
            Order("follow", new Words { ["agent"] = leader, ["distance"] = distance });

        /// <summary>Each agent goes after the nearest member of another group.</summary>
        public void Chase(Group quarry) => Order("chase", quarry);

        /// <summary>Changes the agents' settings. This interrupts nothing.</summary>
        public void Set(Settings settings) => Order("set", settings);

        /// <summary>Stops the agents.</summary>
        public void Halt() => Order("halt", true);

        /// <summary>Stops the agents where they are. They keep their orders.</summary>
        public void Pause() => World.Edit(handle => Address(handle, Native.muster_pause));

        /// <summary>Lets paused agents go on.</summary>
        public void Resume() => World.Edit(handle => Address(handle, Native.muster_resume));

        private protected abstract byte Address(WorldHandle handle, Request request);
    }

    /// <summary>How an order is carried out.</summary>
    public sealed class Tactics : Words
    {
        /// <summary>If true, the order waits until the agents are done with their earlier orders.</summary>
        public bool? Queue { get => Get<bool?>(); set => Set(value); }

        /// <summary>The agents march in this shape, whatever their groups.</summary>
        public Shape? Formation { get => Get<Shape?>(); set => Set(value); }

        /// <summary>Each agent stops while a member of this group is within so many metres.</summary>
        public Tactics StopFor(Group group, double range)
        {
            this["stop_for"] = new Words { ["group"] = group, ["range"] = range };
            return this;
        }
    }

    /// <summary>Some agents, of any groups.</summary>
    public sealed class Selection : Party
    {
        private readonly AgentId[] agents;

        internal Selection(World world, AgentId[] agents) : base(world) => this.agents = agents;

        /// <summary>The selected agents.</summary>
        public IReadOnlyList<AgentId> Agents => agents;

        /// <summary>Takes the agents out of the world.</summary>
        public unsafe void Remove() => World.Edit(handle =>
            Address(handle, (world, who) => Native.muster_remove_agents(world, who.Agents, who.Count)));

        private protected override unsafe byte Address(WorldHandle handle, Request request)
        {
            // An empty array pins as null, which would mean a group.
            fixed (AgentId* first = agents.Length > 0 ? agents : new AgentId[1])
            {
                return request(handle, new NativeWho { Agents = first, Count = (nuint)agents.Length });
            }
        }
    }
}
